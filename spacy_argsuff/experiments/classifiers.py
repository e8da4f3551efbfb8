"""The systems of the paper's Table 4: eight input variants, a CNN and four cheap baselines."""

from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path
from statistics import mode

from scipy.special import expit
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC
from spacy.tokens import Doc

from ..corpora.reader import make_example
from ..errors import ArgsuffError
from ..evaluation.baselines import fit_length_rule, lacks_cue
from ..pipeline.inputs import VARIANTS
from ..pipeline.scorers import macro_f1
from .recipes import Recipe, read_recipe, search
from .runs import System
from .store import Rows

CNN = "cnn"

Scorer = Callable[[str], float]
Labelled = list[tuple[str, bool]]


def _majority(train: Labelled, dev: Labelled) -> Scorer:
    commonest = mode(label for _, label in train)
    return lambda text: commonest


def _svm(train: Labelled, dev: Labelled) -> Scorer:
    """A linear SVM on words and word pairs, with its cost chosen on the development data."""
    vectorizer = TfidfVectorizer(ngram_range=(1, 2), min_df=2, sublinear_tf=True)
    features, held_out = (
        vectorizer.fit_transform(text for text, _ in train),
        vectorizer.transform(text for text, _ in dev),
    )
    models = [
        LinearSVC(C=cost, class_weight="balanced", random_state=0).fit(
            features, [label for _, label in train]
        )
        for cost in (0.1, 1, 10)
    ]
    labels = [label for _, label in dev]
    best = max(
        models, key=lambda model: macro_f1(list(zip(labels, model.predict(held_out).tolist(), strict=True)))
    )
    pipeline = make_pipeline(vectorizer, best)
    return lambda text: expit(pipeline.decision_function([text])[0])


BASELINES: dict[str, Callable[[Labelled, Labelled], Scorer]] = {
    "majority": _majority,
    "cue": lambda train, dev: lacks_cue,
    "length": lambda train, dev: fit_length_rule(train),
    "svm": _svm,
}
SYSTEMS = (*BASELINES, CNN, *VARIANTS)


def classifier_system(name: str, profile: Path, *, trials: int, loss: str | None, gpu_id: int) -> System:
    if name not in SYSTEMS:
        raise ArgsuffError(f"There is no system {name!r}. Use some of: {', '.join(SYSTEMS)}.")
    if name in BASELINES:
        return System(name, partial(_baseline, name))
    recipe = (
        read_recipe(profile, CNN)
        if name == CNN
        else read_recipe(profile, "sufficiency").with_settings(input=name)
    )
    if loss:
        recipe = recipe.with_settings(loss=loss)
    return System(name, partial(_trained, recipe, trials, gpu_id), (recipe, trials))


def _baseline(name: str, train: list[Doc], dev: list[Doc], test: list[Doc]) -> Rows:
    score = BASELINES[name](*([(doc.text, doc._.sufficient) for doc in docs] for docs in (train, dev)))
    return _rows(score(doc.text) for doc in test)


def _trained(
    recipe: Recipe, trials: int, gpu_id: int, train: list[Doc], dev: list[Doc], test: list[Doc]
) -> Rows:
    nlp = search(recipe, trials, train, dev, gpu_id)
    docs = nlp.pipe(make_example(nlp, doc, give_spans=True).predicted for doc in test)
    return _rows(doc._.sufficiency or 0.0 for doc in docs)


def _rows(scores: Iterable[float]) -> Rows:
    return [{"score": f"{float(score):.4g}"} for score in scores]
