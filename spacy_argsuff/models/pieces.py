"""Reach the word-piece tokenizer of whichever encoder fills the slot."""

from typing import TYPE_CHECKING

from thinc.api import Model

from .adapter import find_adapter

if TYPE_CHECKING:
    from tokenizers import Tokenizer


def find_tokenizer(model: Model) -> "Tokenizer | None":
    """`None` for an encoder that reads whole tokens and has no window, such as spaCy's CNN."""
    if adapter := find_adapter(model):
        return adapter.tokenizer
    # spacy-transformers keeps a transformers tokenizer on its model.
    wrapped = (getattr(node, "tokenizer", None) for node in model.walk())
    return next((tokenizer.backend_tokenizer for tokenizer in wrapped if tokenizer is not None), None)
