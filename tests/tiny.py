"""Tiny random backbones under the real ones' names, and a tiny training set."""

import json
from pathlib import Path

import spacy
import torch
from spacy.util import fix_random_seed
from thinc.api import Adam

from spacy_argsuff.corpora.contrast import parse_markup
from spacy_argsuff.corpora.passages import Passage
from spacy_argsuff.corpora.reader import make_example

ROOT = Path(__file__).parent.parent
ESSAY = (ROOT / "examples/essay.txt").read_text()

ROWS = [
    ("<c>We need a bridge</c> because <p>the ferry sank</p> and <p>the river is wide</p>.", True, None),
    ("<p>My aunt likes soup</p>, so <c>all people like soup</c>.", False, "anecdote"),
    ("<p>Every test passed</p>. Therefore <c>the work is done</c>.", True, None),
    ("<c>Cats are good</c> since <p>cats are good</p>.", False, "circular"),
]


def write_backbones(folder):
    import transformers
    from tokenizers import AddedToken, ByteLevelBPETokenizer
    from tokenizers.processors import RobertaProcessing

    texts = [json.loads(line)["text"] for line in (ROOT / "corpus/contrast.jsonl").read_bytes().splitlines()]
    trained = ByteLevelBPETokenizer()
    specials = ["<s>", "<pad>", "</s>", "<unk>", AddedToken("<mask>", lstrip=True, special=True)]
    trained.train_from_iterator(texts, vocab_size=1500, special_tokens=specials, show_progress=False)
    trained.post_processor = RobertaProcessing(("</s>", 2), ("<s>", 0), add_prefix_space=False)
    size = trained.get_vocab_size()
    torch.manual_seed(0)
    roberta = transformers.RobertaConfig(
        vocab_size=size,
        hidden_size=32,
        num_hidden_layers=18,
        num_attention_heads=2,
        intermediate_size=32,
        max_position_embeddings=514,
        type_vocab_size=1,
        initializer_range=0.1,
    )
    sizes = {"layers": 1, "attention_heads": 2, "ffn_dim": 64}
    sides = {f"{side}_{name}": value for side in ("encoder", "decoder") for name, value in sizes.items()}
    bart = transformers.BartConfig(vocab_size=size, d_model=64, init_std=0.15, **sides)
    for name, model in {
        "roberta-base": transformers.RobertaModel(roberta),
        "roberta-large": transformers.RobertaModel(roberta),
        "bart-base": transformers.BartForConditionalGeneration(bart),
    }.items():
        model.save_pretrained(folder / name)
        trained.save(str(folder / name / "tokenizer.json"))


def encoder(backbones):
    return {
        "@architectures": "argsuff.AdapterEncoder.v1",
        "backbone": str(backbones / "roberta-base"),
        "layers": 2,
        "frozen_layers": 0,
        "dropout": 0.0,
    }


def config(component, backbones, **settings):
    if component == "argsuff_conclusion":
        model = {"backbone": str(backbones / "bart-base"), "rank": 16, "alpha": 32, "dropout": 0.0}
    else:
        model = {"encoder": encoder(backbones)}
    finder = {} if component == "argsuff_spans" else {"find_spans": False}
    return {"model": model, **finder, **settings}


def examples(nlp, give_spans=True, generated=None, rows=ROWS):
    passages = [Passage(parse_markup(markup), "", *verdict, generated) for markup, *verdict in rows]
    return [make_example(nlp, passage.to_doc(nlp), give_spans=give_spans) for passage in passages]


def train(configs, steps=100, rate=0.004, generated=None):
    fix_random_seed(0)
    nlp = spacy.blank("en")
    for component, settings in configs.items():
        nlp.add_pipe(component, config=settings)
    data = examples(nlp, generated=generated)
    optimizer = nlp.initialize(lambda: data, sgd=Adam(rate))
    for _ in range(steps):
        nlp.update(data, sgd=optimizer)
    return nlp
