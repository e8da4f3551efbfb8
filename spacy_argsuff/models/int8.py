"""Convert merged models for CTranslate2."""

from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from types import SimpleNamespace
from typing import TYPE_CHECKING, Any

from ..errors import ArgsuffError
from .centring import centre_activations
from .process import worker_count

if TYPE_CHECKING:
    from tokenizers import Tokenizer

# Raise this whenever `save_int8` would write something else for the same weights.
CONVERSION = 1

_COMMON_PIECES = 10_000


def save_int8(merged: Any, tokenizer: "Tokenizer", folder: Path) -> None:
    from ctranslate2.converters.transformers import BartLoader, RobertaLoader

    loaders = {"roberta": RobertaLoader, "bart": BartLoader}
    if merged.config.model_type not in loaders:
        raise ArgsuffError(
            f"The int8 runtime serves RoBERTa and BART backbones, not {merged.config.model_type}. "
            'Set precision = "fp32" on the component.'
        )
    if merged.config.model_type == "roberta":
        centre_activations(merged, tokenizer)
    else:
        # BartLoader reads this field, which newer BART configs no longer have.
        merged.config.normalize_before = False
    pieces = [tokenizer.id_to_token(index) or f"<unused{index}>" for index in range(merged.config.vocab_size)]
    vocabulary = SimpleNamespace(
        get_vocab=lambda: {piece: index for index, piece in enumerate(pieces)},
        convert_ids_to_tokens=pieces.__getitem__,
        bos_token="<s>",
        eos_token="</s>",
        unk_token="<unk>",
    )
    spec = loaders[merged.config.model_type]()(merged, vocabulary)
    spec.validate()
    spec.optimize(quantization="int8")
    spec.save(str(folder))
    if merged.config.is_encoder_decoder:
        (folder / "vmap.txt").write_text(_shortlists(pieces), encoding="utf-8", newline="\n")


def _shortlists(pieces: list[str]) -> str:
    """Let the decoder choose among the common pieces and, in any case or spacing, those of its source.

    Scoring the whole vocabulary is a third of its work. BART lists its pieces by frequency.
    """
    rare = defaultdict(list)
    for piece in pieces[_COMMON_PIECES:]:
        rare[piece.lstrip("Ġ").lower()].append(piece)
    allowed = {"": pieces[:_COMMON_PIECES]} | {
        piece: rare.get(piece.lstrip("Ġ").lower(), []) for piece in pieces
    }
    return "".join(f"{source}\t{' '.join(targets)}\n" for source, targets in allowed.items() if targets)


def open_int8(runtime_class: str, folder: Path) -> Any:
    """Each input runs alone on one core, so its result cannot depend on the batch or the thread count."""
    import ctranslate2

    options = {"compute_type": "int8", "inter_threads": worker_count(), "intra_threads": 1}
    # Opening sets the calling thread's OpenMP thread count, which would leave the caller's torch one core.
    with ThreadPoolExecutor(1) as opener:
        return opener.submit(getattr(ctranslate2, runtime_class), str(folder), **options).result()
