"""What we are timed against. Their heads are untrained, which does not change how long they take."""

from collections.abc import Callable

import spacy
import torch
from spacy.training import Example
from spacy.util import minibatch
from transformers import AutoModelForSequenceClassification, AutoTokenizer, BartForConditionalGeneration

from spacy_argsuff.models.adapter import quiet_transformers
from spacy_argsuff.models.backbones import Backbone

Peer = Callable[[list[str]], object]

BATCH = 16


def roberta_large() -> Peer:
    """The paper's classifier, cutting its input at 256 pieces as the authors' scripts do."""
    folder = Backbone("FacebookAI/roberta-large").locate()
    with quiet_transformers():
        tokenizer = AutoTokenizer.from_pretrained(folder)
        model = AutoModelForSequenceClassification.from_pretrained(folder).eval()

    @torch.inference_mode()
    def run(texts: list[str]) -> None:
        for batch in minibatch(texts, BATCH):
            model(**tokenizer(batch, padding=True, truncation=True, max_length=256, return_tensors="pt"))

    return run


def transformer_textcat() -> Peer:
    """roberta-base under a textcat, with spacy-transformers' default windows."""
    nlp = spacy.blank("en")
    nlp.add_pipe("transformer", config={"model": {"name": str(Backbone("FacebookAI/roberta-base").locate())}})
    listener = {
        "@architectures": "spacy-transformers.TransformerListener.v1",
        "pooling": {"@layers": "reduce_mean.v1"},
    }
    model = {"@architectures": "spacy.TextCatCNN.v2", "exclusive_classes": True, "tok2vec": listener}
    nlp.add_pipe("textcat", config={"model": model})
    with quiet_transformers():
        nlp.initialize(lambda: [Example.from_dict(nlp.make_doc("A text."), {"cats": {"A": 1.0, "B": 0.0}})])
    return lambda texts: list(nlp.pipe(texts, batch_size=BATCH))


def bart_generate(pieces: int) -> Peer:
    """bart-base with five beams, writing as many pieces as our conclusions have on average."""
    folder = Backbone("facebook/bart-base").locate()
    with quiet_transformers():
        tokenizer = AutoTokenizer.from_pretrained(folder)
        model = BartForConditionalGeneration.from_pretrained(folder).eval()
    lengths = {"min_new_tokens": pieces, "max_new_tokens": pieces}

    @torch.inference_mode()
    def run(texts: list[str]) -> None:
        for batch in minibatch(texts, BATCH):
            inputs = tokenizer(batch, padding=True, return_tensors="pt")
            model.generate(**inputs, num_beams=5, no_repeat_ngram_size=0, **lengths)

    return run
