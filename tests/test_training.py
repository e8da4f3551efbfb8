import hashlib
import json
import shutil

import numpy
import pytest
import safetensors.numpy
import spacy
from spacy.training import Example
from thinc.api import Adam, fix_random_seed

import tiny
from helpers import python, results
from spacy_argsuff import ArgsuffError
from spacy_argsuff.corpora.contrast import parse_markup
from spacy_argsuff.corpora.passages import TWIN_KEY, Passage
from spacy_argsuff.corpora.reader import make_example
from spacy_argsuff.pipeline.assembly import use_predicted_spans
from spacy_argsuff.pipeline.inputs import VARIANTS

SUFFICIENCY = "argsuff_sufficiency"
CNN = {
    "@architectures": "spacy.HashEmbedCNN.v2",
    "width": 32,
    "depth": 1,
    "embed_size": 300,
    "window_size": 1,
    "maxout_pieces": 2,
    "subword_features": True,
    "pretrained_vectors": None,
}


def transformer(backbones):
    return {
        "@architectures": "spacy-transformers.Tok2VecTransformer.v3",
        "name": str(backbones / "roberta-base"),
        "get_spans": {"@span_getters": "spacy-transformers.doc_spans.v1"},
        "pooling": {"@layers": "reduce_mean.v1"},
        "tokenizer_config": {"use_fast": True},
        "transformer_config": {"num_hidden_layers": 2},
    }


def predicted_in_a_new_process(folder, texts):
    script = (
        "import json, sys, spacy\n"
        "docs = spacy.load(sys.argv[1]).pipe(sys.argv[2:])\n"
        "print(json.dumps([doc.user_data['argsuff']['arguments'] for doc in docs]))"
    )
    return json.loads(python("-c", script, folder, *texts).stdout)


def test_each_component_overfits(tiny_nlp):
    scores = tiny_nlp.evaluate(tiny.examples(tiny_nlp, give_spans=False))
    assert (scores["argsuff_spans_f"], scores["argsuff_macro_f"]) == (1.0, 1.0)
    for example, (_, _, reason) in zip(tiny.examples(tiny_nlp), tiny.ROWS, strict=True):
        [found], [gold] = tiny_nlp(example.text)._.arguments, example.reference._.arguments
        assert (found.generated_conclusion, found.reason) == (gold.conclusion.text, reason)


def test_a_saved_pipeline_predicts_the_same_in_a_new_process(tiny_nlp, tiny_model):
    texts = [tiny.ESSAY, *(example.text for example in tiny.examples(tiny_nlp))]
    assert predicted_in_a_new_process(tiny_model, texts) == [results(tiny_nlp(text)) for text in texts]


def test_weights_of_format_1_open_and_decode_as_they_did(tiny_nlp, tiny_model, tmp_path):
    folder = shutil.copytree(tiny_model, tmp_path / "model")
    for path in folder.glob("*/*.safetensors"):
        tensors = safetensors.numpy.load_file(path)
        del tensors["sha256"]
        header = {"format": 1, "settings": json.loads(tensors["header"].tobytes())["settings"]}
        tensors["header"] = numpy.frombuffer(json.dumps(header).encode(), dtype="uint8")
        digest = hashlib.sha256(b"".join(name.encode() + tensors[name].tobytes() for name in sorted(tensors)))
        safetensors.numpy.save_file(
            tensors | {"sha256": numpy.frombuffer(digest.digest(), dtype="uint8")}, path
        )
    config = (folder / "config.cfg").read_text().splitlines()
    added = ("weights =", "loss =", "rates =", "whole_paragraph =")
    (folder / "config.cfg").write_text("\n".join(line for line in config if not line.startswith(added)))
    old, text = spacy.load(folder), tiny.examples(tiny_nlp)[0].text
    assert results(old(text)) == results(tiny_nlp(text))
    assert (
        old.get_pipe("argsuff_spans").decoding
        == {}
        != spacy.load(tiny_model).get_pipe("argsuff_spans").decoding
    )


@pytest.mark.parametrize(("counts", "lowest", "highest"), [((18, 2), 0.75, 0.95), ((2, 18), 0.05, 0.25)])
def test_an_untrained_classifier_starts_near_the_base_rate(backbones, blank, counts, lowest, highest):
    parts = parse_markup("<c>Soup is good</c>, as <p>it is warm</p>.")
    labels = [True] * counts[0] + [False] * counts[1]
    data = [make_example(blank, Passage(parts, "", one).to_doc(blank), give_spans=True) for one in labels]
    fix_random_seed(0)
    nlp = spacy.blank("en")
    nlp.add_pipe("argsuff_sufficiency", config=tiny.config("argsuff_sufficiency", backbones))
    nlp.initialize(lambda: data)
    assert lowest < nlp(data[0].predicted)._.sufficiency < highest


def test_bytes_round_trip(tiny_nlp):
    copy = spacy.util.load_model_from_config(tiny_nlp.config).from_bytes(tiny_nlp.to_bytes())
    assert results(copy(tiny.ESSAY)) == results(tiny_nlp(tiny.ESSAY))


@pytest.mark.parametrize("slot", ["spacy-transformers", "cnn"])
def test_other_encoders_fill_the_slot(backbones, tmp_path, slot):
    model = {"encoder": CNN if slot == "cnn" else transformer(backbones)}
    nlp = tiny.train(
        {"argsuff_spans": {"model": model}, SUFFICIENCY: {"model": model, "find_spans": False}}, rate=0.003
    )
    scores = nlp.evaluate(tiny.examples(nlp, give_spans=False))
    assert (scores["argsuff_spans_f"], scores["argsuff_macro_f"]) == (1.0, 1.0)
    nlp.to_disk(tmp_path / "model")
    texts = [tiny.examples(nlp)[0].text, "😀" * 400 + tiny.examples(nlp)[1].text]
    assert predicted_in_a_new_process(tmp_path / "model", texts[:1]) == [results(nlp(texts[0]))]
    assert nlp(texts[1])._.assessed


@pytest.mark.parametrize("variant", VARIANTS)
def test_every_variant_trains(backbones, variant):
    nlp = tiny.train(
        {SUFFICIENCY: tiny.config(SUFFICIENCY, backbones, input=variant)}, steps=0, generated="it is"
    )
    examples, optimizer = tiny.examples(nlp, generated="it is"), Adam(0.003)
    losses = [nlp.update(examples, sgd=optimizer)[SUFFICIENCY] for _ in range(8)]
    assert losses[-1] < losses[0]


def test_a_variant_that_reads_generated_conclusions_needs_them(backbones):
    nlp = tiny.train(
        {SUFFICIENCY: tiny.config(SUFFICIENCY, backbones, input="all")}, steps=1, generated="it is"
    )
    with pytest.raises(ArgsuffError, match="Add `argsuff_conclusion`"):
        nlp(tiny.examples(nlp)[0].predicted)


def test_weights_refuse_another_variant(tiny_model):
    with pytest.raises(ArgsuffError, match=r"trained with input = 'premises\+conclusion'.*'plain'"):
        spacy.load(tiny_model, config={f"components.{SUFFICIENCY}.input": "plain"})


def test_textcat_style_examples_train_the_classifier(backbones):
    nlp = spacy.blank("en")
    nlp.add_pipe(SUFFICIENCY, config=tiny.config(SUFFICIENCY, backbones))
    given = tiny.examples(nlp)
    examples = []
    for example, (_, sufficient, _) in zip(given, tiny.ROWS, strict=True):
        spans = [(span.start_char, span.end_char, span.label_) for span in example.reference.spans["argsuff"]]
        gold = {"cats": {"SUFFICIENT": sufficient}, "spans": {"argsuff": spans}}
        examples.append(Example.from_dict(nlp.make_doc(example.text), gold))
    optimizer = nlp.initialize(lambda: examples, sgd=Adam(0.01))
    for _ in range(30):
        nlp.update(examples, sgd=optimizer)
    assert [nlp(example.predicted)._.sufficient for example in given] == [row[1] for row in tiny.ROWS]


def test_training_can_go_on_from_a_saved_pipeline(tiny_nlp, tiny_model, backbones):
    nlp = spacy.blank("en")
    component = nlp.add_pipe(SUFFICIENCY, config=tiny.config(SUFFICIENCY, backbones))
    component.initialize(lambda: tiny.examples(nlp), from_pipeline=str(tiny_model))
    assert component.dump() == tiny_nlp.get_pipe(SUFFICIENCY).dump()


def test_twins_that_disagree_add_to_the_loss(tiny_nlp):
    component = (
        spacy.util.load_model_from_config(tiny_nlp.config)
        .from_bytes(tiny_nlp.to_bytes())
        .get_pipe(SUFFICIENCY)
    )
    examples = tiny.examples(tiny_nlp)[:2]
    apart = component.update(examples)[SUFFICIENCY]
    for example in examples:
        example.reference.user_data[TWIN_KEY] = "same"
    assert component.update(examples)[SUFFICIENCY] > apart + 0.3


def test_predicted_spans_replace_gold_ones_and_keep_the_label(tiny_nlp):
    markup = "<c>My aunt likes soup</c>, so <p>all people like soup</p>."
    reference = Passage(parse_markup(markup), "", False, "thin").to_doc(tiny_nlp)
    use_predicted_spans(tiny_nlp, [reference])
    [argument] = reference._.arguments
    assert (argument.conclusion.text, argument.reason) == ("all people like soup", "thin")


def test_predictions_follow_every_update_and_leave_the_cache_alone(backbones, tmp_path, monkeypatch):
    monkeypatch.setenv("ARGSUFF_CACHE", str(tmp_path))
    nlp = tiny.train({SUFFICIENCY: tiny.config(SUFFICIENCY, backbones)}, steps=1)
    scores = set()
    for _ in range(3):
        nlp.update(tiny.examples(nlp))
        scores.add(nlp(tiny.examples(nlp)[0].predicted)._.sufficiency)
    assert len(scores) == 3
    assert not list(tmp_path.iterdir())


def test_training_never_falls_back_on_the_shipped_span_finder(backbones):
    nlp = tiny.train({SUFFICIENCY: tiny.config(SUFFICIENCY, backbones, find_spans=True)}, steps=1)
    with pytest.raises(ArgsuffError, match="being trained"):
        nlp.evaluate(tiny.examples(nlp, give_spans=False))


@pytest.mark.parametrize(
    "damage", [lambda data: data[:-500], lambda data: data[:-500] + bytes(500), lambda _: b""]
)
def test_a_damaged_weights_file_is_named(tiny_model, tmp_path, damage):
    folder = shutil.copytree(tiny_model, tmp_path / "model")
    path = folder / "argsuff_spans/spans.safetensors"
    path.write_bytes(damage(path.read_bytes()))
    with pytest.raises(ArgsuffError, match=r"spans\.safetensors is damaged\. Reinstall"):
        spacy.load(folder)


@pytest.mark.parametrize(
    "setting", [{"input": "both"}, {"precision": "int4"}, {"threshold": 50.0}, {"weights": "free"}]
)
def test_a_wrong_setting_is_named(setting):
    with pytest.raises(ArgsuffError, match=f"`{next(iter(setting))}` is"):
        spacy.blank("en").add_pipe(SUFFICIENCY, config=setting)
