"""Rescaled BERTScore as the paper reports it: roberta-large, layer 17."""

import warnings
from collections.abc import Iterable
from pathlib import Path
from statistics import fmean
from typing import Any

from spacy.training import Example
from thinc.api import get_torch_default_device

from ..annotations.marks import SPANS_KEY
from ..errors import needs_train_extra
from ..models.adapter import quiet_transformers
from ..models.backbones import Backbone
from ..pipeline.scorers import Scorer, conclusion_pairs, score_conclusions

_JUDGE = Backbone("FacebookAI/roberta-large", "722cf37b1afa9454edce342e7895e588b6ff1d59")
_LAYER = 17


def rescaled_bertscores(pairs: list[tuple[str, str]]) -> list[float]:
    """The F1 of each (generated, stated) pair. An empty candidate scores 0, as unrelated text does."""
    try:
        import bert_score
    except ImportError as error:
        raise needs_train_extra("BERTScore") from error
    from transformers import AutoTokenizer

    folder = _JUDGE.locate()
    with quiet_transformers():
        scorer = bert_score.BERTScorer(
            model_type=str(folder),
            num_layers=_LAYER,
            lang="en",
            rescale_with_baseline=True,
            baseline_path=str(Path(bert_score.__file__).parent / "rescale_baseline/en/roberta-large.tsv"),
            device=get_torch_default_device(),
        )
    # bert-score asks for the prefix space per call, which transformers 5 ignores.
    scorer._tokenizer = AutoTokenizer.from_pretrained(folder, add_prefix_space=True, model_max_length=512)
    written = [pair for pair in pairs if pair[0].strip()]
    with warnings.catch_warnings():
        # bert-score hands torch a read-only table, and never writes to it.
        warnings.filterwarnings("ignore", "The given NumPy array is not writable")
        scores = iter(scorer.score(*map(list, zip(*written, strict=True)))[2].tolist() if written else [])
    return [next(scores) if generated.strip() else 0.0 for generated, _ in pairs]


def make_bertscore_scorer() -> Scorer:
    """The generator's usual scores and BERTScore, by which the paper chooses the epoch."""

    def score(examples: Iterable[Example], *, spans_key: str = SPANS_KEY, **_: Any) -> dict[str, Any]:
        examples = list(examples)
        pairs = list(conclusion_pairs(examples, spans_key))
        bertscore = fmean(rescaled_bertscores(pairs)) if pairs else None
        return score_conclusions(examples, spans_key=spans_key) | {"argsuff_conclusion_bertscore": bertscore}

    return score
