"""How well do shortcuts predict the corpus's labels?

python benchmarks/shortcuts.py corpus
"""

from pathlib import Path

import spacy
import typer
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GroupKFold, cross_val_predict
from sklearn.pipeline import make_pipeline

from spacy_argsuff.annotations.marks import CONCLUSION
from spacy_argsuff.corpora.contrast import read_contrast
from spacy_argsuff.corpora.passages import labelled_passages
from spacy_argsuff.evaluation.baselines import ranking_baselines
from spacy_argsuff.evaluation.metrics import auc


def main(corpus: Path) -> None:
    passages = labelled_passages(read_contrast(corpus, spacy.blank("en"))["train"])
    labels, groups = [one.sufficient for one in passages], [one.group for one in passages]
    figures = ranking_baselines(auc, [(one.text, one.sufficient) for one in passages])
    for name, texts in {
        "words of the conclusion": [" ".join(one.texts(CONCLUSION)) for one in passages],
        "words of the whole text": [one.text for one in passages],
    }.items():
        model = make_pipeline(TfidfVectorizer(ngram_range=(1, 2), min_df=2), LogisticRegression(max_iter=500))
        scores = cross_val_predict(
            model, texts, labels, groups=groups, cv=GroupKFold(5), method="decision_function"
        )
        figures[name] = auc(list(zip(labels, scores, strict=True)))
    for name, value in figures.items():
        print(f"{name:26}AUC {value:.3f}")


if __name__ == "__main__":
    typer.run(main)
