"""The shipped weights, as users get them."""

import json
import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest
import spacy
from typer.testing import CliRunner

import tiny
from files import every_format, write_files
from helpers import marked, python, results
from spacy_argsuff import ArgsuffError
from spacy_argsuff.cli import app
from spacy_argsuff.corpora.contrast import read_contrast
from spacy_argsuff.corpora.ukp import read_ukp
from spacy_argsuff.evaluation.figures import measure_raw_text
from spacy_argsuff.pipeline import base
from spacy_argsuff.pipeline.assembly import load_pipeline
from tiny import ESSAY, ROOT

SOUND, ANECDOTE = ESSAY.split("\n\n")[2:4]


def alone(component="argsuff_sufficiency", **config):
    nlp = spacy.blank("en")
    nlp.add_pipe(component, config=config)
    return nlp


@pytest.fixture(scope="module")
def nlp():
    return alone()


def test_the_example_essay(nlp):
    doc = nlp(ESSAY)
    assert doc._.sufficient is False
    assert [argument.sufficient for argument in doc._.arguments] == [True, False, True]
    assert doc._.arguments[0].conclusion.text == "protected lanes make cycling safer"
    assert doc._.arguments[1].reason == "anecdote"


@pytest.mark.parametrize("weights", ["default", "open"])
def test_the_example_essays_rebuttal_is_sufficient(weights):
    assert alone(weights=weights)(ESSAY)._.arguments[2].sufficient is True


@pytest.mark.parametrize(
    "text",
    [
        "",
        " \n\t",
        "milk\neggs\nbread\n2 onions",
        "Shopping list:\n- rice\n- soap\n- tea",
        "apples, flour, butter",
    ],
)
def test_text_with_no_argument_gives_none(nlp, text):
    doc = nlp(text)
    assert (doc._.assessed, doc._.sufficient, doc._.sufficiency, doc.cats) == (True, None, None, {})


@pytest.mark.parametrize(
    "text",
    [
        "Homework should be banned.",
        "I think cats are better than dogs",
        "Pineapple does not belong on pizza!",
    ],
)
def test_a_bare_opinion_has_no_premises(nlp, text):
    doc = nlp(text)
    assert (doc._.sufficient, [argument.reason for argument in doc._.arguments]) == (False, ["no_premises"])


@pytest.mark.parametrize(
    "text",
    [
        "Schools should start later because teenagers need sleep.",
        "Because teenagers need sleep, schools should start later.",
        "Schools should start later, as teenagers need sleep.",
    ],
)
def test_a_one_sentence_argument_has_its_reason_found(nlp, text):
    [argument] = nlp(text)._.arguments
    assert [span.text.lower() for span in (argument.conclusion, *argument.premises)] == [
        "schools should start later",
        "teenagers need sleep",
    ]


@pytest.mark.parametrize("gap", ["\n", "\n\n"])
def test_two_pasted_arguments_are_two(nlp, gap):
    assert [argument.span.text for argument in nlp(SOUND + gap + ANECDOTE)._.arguments] == [SOUND, ANECDOTE]


def test_one_component_agrees_with_all_three(nlp, shipped):
    assert [{**one, "generated_conclusion": None} for one in results(shipped(ESSAY))] == results(nlp(ESSAY))


def test_the_generator_works_alone_and_proposes_an_unstated_conclusion():
    generator = alone("argsuff_conclusion")
    assert {"lanes", "kerb", "cycling", "cyclists"} & set(generator(SOUND)._.generated_conclusion.split())
    premises = "Buses are cheap and they keep the air clean."
    doc = generator(marked(generator, premises, (premises, "PREMISE")))
    assert doc._.arguments[0].conclusion is None
    assert "bus" in doc._.generated_conclusion.lower()
    assert doc._.assessed is False


def test_it_works_after_other_components_with_a_users_spans():
    nlp = spacy.blank("en")
    nlp.add_pipe("sentencizer")
    nlp.add_pipe("entity_ruler").add_patterns([{"label": "PERSON", "pattern": "My neighbour"}])
    nlp.add_pipe("merge_entities")
    nlp.add_pipe("argsuff_sufficiency", config={"spans_key": "mine", "set_cats": False})
    doc = nlp(marked(nlp, ANECDOTE, ("cycling makes everyone more successful at work", "claim"), key="mine"))
    assert (doc._.sufficient, doc.cats, list(doc.spans)) == (False, {}, ["mine"])


@pytest.mark.parametrize("precision", ["auto", "fp32"])
def test_a_result_does_not_depend_on_its_company(precision):
    nlp = alone(precision=precision)
    texts = [SOUND, ANECDOTE, f"{ANECDOTE} {SOUND}"]
    expected = [results(nlp(text)) for text in texts]
    assert list(map(results, nlp.pipe(texts[::-1]))) == expected[::-1]
    with ThreadPoolExecutor(3) as pool:
        assert list(map(results, pool.map(nlp, texts))) == expected


def test_a_bare_initialize_keeps_the_defaults(nlp):
    initialized = alone()
    initialized.initialize()
    assert results(initialized(SOUND)) == results(nlp(SOUND))


def test_training_can_start_from_the_defaults(nlp):
    tuned = alone()
    examples = tiny.examples(tuned)
    tuned.get_pipe("argsuff_sufficiency").initialize(lambda: examples, from_shipped=True)
    before = tuned(examples[1].predicted.copy())._.sufficiency
    assert before == nlp(examples[1].predicted.copy())._.sufficiency
    loss = tuned.update(examples)["argsuff_sufficiency"]
    assert loss > 0
    assert tuned(examples[1].predicted.copy())._.sufficiency != before


def test_a_saved_pipeline_does_not_depend_on_the_shipped_files(nlp, tmp_path, monkeypatch):
    alone().to_disk(tmp_path / "model")
    expected = results(nlp(SOUND))
    monkeypatch.setattr(base, "SHIPPED_WEIGHTS", tmp_path / "gone")
    assert results(spacy.load(tmp_path / "model")(SOUND)) == expected
    with pytest.raises(ArgsuffError, match=r"missing\. Reinstall"):
        alone()(SOUND)


def test_a_variant_that_the_weights_do_not_know_is_refused():
    with pytest.raises(ArgsuffError, match="set to input = 'plain'"):
        alone(input="plain")(SOUND)


@pytest.mark.parametrize("cache", ["warm", "empty"])
def test_first_use_prints_nothing_and_a_warm_start_uses_no_network(nlp, tmp_path, cache):
    nlp(SOUND)
    script = (
        "import sys, spacy; NETWORK = 'socket.connect', 'socket.getaddrinfo'\n"
        "sys.addaudithook(lambda event, _: event in NETWORK and print(event))\n"
        f"nlp = spacy.blank('en'); nlp.add_pipe('argsuff_sufficiency'); print(nlp({SOUND!r})._.sufficient)"
    )
    done = python("-c", script, env={"ARGSUFF_CACHE": str(tmp_path)} if cache == "empty" else None)
    assert (done.stdout, done.stderr) == ("True\n", "")


def test_every_format_gives_the_same_verdicts(tmp_path):
    files = every_format()
    done = CliRunner().invoke(app, ["score", str(write_files(tmp_path, files)), "--json", "--no-generate"])
    outcomes = [
        [(" ".join(one["conclusion"]["text"].split()), one["score"]) for one in json.loads(line)["arguments"]]
        for line in done.stdout.splitlines()
    ]
    assert len(outcomes[0]) == 3
    assert outcomes == [outcomes[0]] * len(files)


def test_the_weights_are_small():
    sizes = [path.stat().st_size for path in base.SHIPPED_WEIGHTS.rglob("*.safetensors")]
    assert len(sizes) == 6
    assert sum(sizes) <= 30_000_000


def test_the_open_weights_use_no_file_of_the_default_ones(nlp, tmp_path, monkeypatch):
    default = nlp(ANECDOTE)._.sufficiency
    shutil.copytree(base.SHIPPED_WEIGHTS / "open", tmp_path / "open")
    monkeypatch.setattr(base, "SHIPPED_WEIGHTS", tmp_path)
    doc = alone(weights="open")(ANECDOTE)
    assert (doc._.arguments[0].reason, doc._.sufficiency == default) == ("anecdote", False)
    done = CliRunner().invoke(app, ["score", "-", "--json", "--weights", "open"], input=ANECDOTE)
    [argument] = json.loads(done.stdout)["arguments"]
    assert argument["score"] == pytest.approx(doc._.sufficiency, abs=1e-3)
    assert argument["generated_conclusion"]


def test_shipped_weights_cannot_be_chosen_for_a_saved_pipeline(tiny_model):
    with pytest.raises(ArgsuffError, match="holds its own weights"):
        load_pipeline(str(tiny_model), "open")


@pytest.mark.parametrize("weights", ["default", "open"])
def test_quality_holds_on_the_contrast_development_data(weights, blank):
    docs = read_contrast(ROOT / "corpus", blank)["dev"]
    sample = [doc for index, doc in enumerate(docs) if index % 4 == 0 or not doc.spans["argsuff"]]
    figures = measure_raw_text(alone(weights=weights), sample)
    assert figures["macro_f1"].value >= 0.85
    assert figures["non_arguments_left_alone"].value >= 0.85


def test_quality_holds_on_the_ukp_development_data(nlp, ukp):
    figures = measure_raw_text(nlp, read_ukp(ukp, nlp)["dev"])
    assert figures["span_f1"].value >= 0.66
    assert figures["labelled_arguments_found"].value >= 0.95


def test_a_built_wheel_works_outside_the_checkout(tmp_path):
    source = tmp_path / "source"
    shutil.copytree(ROOT / "spacy_argsuff", source / "spacy_argsuff")
    for name in ("pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(ROOT / name, source)
    site = tmp_path / "site"
    python("-m", "pip", "install", "--no-deps", "--target", site, source)
    script = "import spacy_argsuff.cli as cli; print(cli.__file__); cli.main()"
    options = {"cwd": tmp_path, "env": {"PYTHONPATH": str(site)}, "input": ANECDOTE}
    assert python("-c", script, "score", "-", "--out", "out", **options).stdout.startswith(str(site))
    assert len(list(site.glob("spacy_argsuff/weights/open/*.safetensors"))) == 3
    assert "Rests on an example" in (tmp_path / "out/index.html").read_text(encoding="utf-8")


def test_labels_alone_tune_the_classifier_and_leave_the_rest(tmp_path, shipped):
    rows = [f'"{name} likes soup, so all people like soup.",yes' for name in ("Ann", "Bo", "Cy", "Di")]
    rows += [f'"{name} is bad because it is bad.",no' for name in ("Tea", "Jam", "Rice")]
    (tmp_path / "mine.csv").write_text("\n".join(["text,label", *rows]))
    profile = ROOT / "configs/profiles/tune.cfg"
    for command in (("convert", "mine.csv", "data"), ("tune", "data", "model", "--profile", profile)):
        python("-m", "spacy_argsuff", *command, cwd=tmp_path)
    tuned = spacy.load(tmp_path / "model")
    same = [own.dump() == shipped.get_pipe(name).dump() for name, own in tuned.pipeline]
    assert same == [True, True, False]
    text = "Ed likes soup, so all people like soup."
    assert tuned(text)._.sufficiency > shipped(text)._.sufficiency
