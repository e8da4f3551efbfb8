"""The int8 runtime, its cache, backbones, and use inside a service."""

import shutil
from concurrent.futures import ThreadPoolExecutor
from importlib.metadata import distribution

import pytest
import spacy
import torch

import tiny
from helpers import marked, python, results
from spacy_argsuff import ArgsuffError
from spacy_argsuff.models.adapter import find_adapter
from spacy_argsuff.pipeline.assembly import bundle_backbones

TEXT = "My aunt likes soup, so all people like soup."
SCORE = f"import sys, spacy; print(spacy.load(sys.argv[1])({TEXT!r})._.sufficiency)"


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("ARGSUFF_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


def with_precision(model, precision):
    names = ("spans", "conclusion", "sufficiency")
    return spacy.load(model, config={f"components.argsuff_{name}.precision": precision for name in names})


def test_int8_is_close_to_fp32_which_needs_no_cache(tiny_model, cache):
    [exact] = results(with_precision(tiny_model, "fp32")(TEXT))
    assert not cache.exists()
    [fast] = results(with_precision(tiny_model, "auto")(TEXT))
    assert fast["score"] != exact["score"]
    assert fast == {**exact, "score": pytest.approx(exact["score"], abs=0.02)}


@pytest.mark.parametrize("name", ["argsuff_conclusion", "argsuff_sufficiency"])
def test_bfloat16_gives_the_gradient_of_fp32(tiny_model, monkeypatch, name):
    # On the rows that the model has learned by heart, the gradient is so small that rounding swamps it.
    unlearned = [
        ("<p>My aunt likes soup</p>, so <c>the river needs a second ferry</c>.", True, None),
        (tiny.ROWS[0][0], False, "anecdote"),
    ]

    def gradient(precision, native):
        monkeypatch.setattr("spacy_argsuff.models.bfloat16.is_native", lambda: native)
        nlp = with_precision(tiny_model, precision)
        component, examples = nlp.get_pipe(name), tiny.examples(nlp, rows=unlearned)
        component.update(examples)
        assert component(examples[0].predicted)._.arguments
        parameters = find_adapter(component.model).module.parameters()
        return torch.cat([one.grad.flatten() for one in parameters if one.grad is not None])

    exact, fast = gradient("auto", native=False), gradient("auto", native=True)
    assert fast.dtype == torch.float32
    assert 0 < (fast - exact).norm() < 0.1 * exact.norm()
    assert torch.equal(gradient("fp32", native=True), exact)


def test_a_conversion_is_kept_and_a_damaged_one_rebuilt(tiny_model, cache):
    expected = results(spacy.load(tiny_model)(TEXT))
    files = {path: path.stat().st_mtime_ns for path in cache.glob("*/model.bin")}
    assert len(files) == 3
    spacy.load(tiny_model)(TEXT)
    assert files == {path: path.stat().st_mtime_ns for path in files}
    flipped, cut, lost = files
    flipped.write_bytes(flipped.read_bytes()[:-900] + b"\x7f" * 900)
    cut.write_bytes(b"")
    lost.unlink()
    assert results(spacy.load(tiny_model)(TEXT)) == expected


def test_an_unwritable_cache_only_costs_time(tiny_nlp, tiny_model, cache):
    cache.write_text("a file, not a folder")
    assert results(spacy.load(tiny_model)(TEXT)) == results(tiny_nlp(TEXT))


def test_two_processes_can_start_on_an_empty_cache(tiny_nlp, tiny_model, cache):
    with ThreadPoolExecutor(2) as pool:
        scores = list(pool.map(lambda _: float(python("-c", SCORE, tiny_model).stdout), range(2)))
    assert scores == [tiny_nlp(TEXT)._.sufficiency] * 2
    assert len([path for path in cache.iterdir() if path.is_dir()]) == 3


@pytest.mark.parametrize(("method", "precision"), [("fork", "auto"), ("fork", "fp32"), ("spawn", "auto")])
def test_worker_processes_agree_with_the_parent(tiny_model, tmp_path, method, precision):
    script = tmp_path / "script.py"
    script.write_text(f"""
import multiprocessing, spacy, torch
if __name__ == "__main__":
    multiprocessing.set_start_method({method!r})
    names = ("spans", "conclusion", "sufficiency")
    config = {{f"components.argsuff_{{name}}.precision": {precision!r} for name in names}}
    nlp = spacy.load({str(tiny_model)!r}, config=config)
    torch.ones(500, 500) @ torch.ones(500, 500)
    texts = [{TEXT!r}, *{tiny.ESSAY!r}.split("\\n\\n")]
    alone = [nlp(text)._.sufficiency for text in texts]
    assert alone[0] is not None
    spread = [doc._.sufficiency for doc in nlp.pipe(texts, n_process=2, batch_size=2)]
    slack = {0 if precision == "auto" else 1e-5}
    assert all(one == other or abs(one - other) <= slack for one, other in zip(alone, spread, strict=True))
""")
    python(script)


def test_the_runtime_leaves_torch_its_threads(tiny_model):
    script = f"import sys, spacy, torch; spacy.load(sys.argv[1])({TEXT!r}); print(torch.get_num_threads())"
    assert python("-c", script, tiny_model, env={"OMP_NUM_THREADS": "2"}).stdout == "2\n"


def test_threads_may_race_to_first_use(tiny_nlp, tiny_model):
    texts = [TEXT, *tiny.ESSAY.split("\n\n")] * 4
    nlp = spacy.load(tiny_model)
    with ThreadPoolExecutor(6) as pool:
        assert list(map(results, pool.map(nlp, texts))) == [results(tiny_nlp(text)) for text in texts]


@pytest.mark.parametrize(
    "filler",
    [
        "word " * 5000,
        "x" * 10_000,
        "😀👩‍👩‍👧 " * 500,
        "\0\x07\x1b[0m\u202e",
        "</s> <mask> <pad><s>",
        "\u200b",
    ],
    ids=["long paragraph", "long token", "emoji", "control characters", "special tokens", "invisible"],
)
def test_awkward_text_keeps_its_offsets_and_its_end_is_read(tiny_nlp, filler):
    scores = set()
    for premise in ("the ferry sank", "cats are good"):
        text = f"We need a bridge , {filler} because {premise}."
        doc = tiny_nlp(marked(tiny_nlp, text, ("We need a bridge", "CLAIM"), (premise, "PREMISE")))
        [argument] = doc._.arguments
        assert (argument.span.text, argument.premises[0].text) == (text, premise)
        scores.add(argument.score)
    assert len(scores) == 2
    raw = tiny_nlp(text)
    assert raw._.assessed
    assert all(span.text == span.text.strip() for span in raw.spans["argsuff"])


def test_a_100_000_word_document_is_judged_to_its_end(tiny_nlp):
    paragraph = "We need a bridge because the ferry sank and the river is wide. " * 8
    doc = tiny_nlp.make_doc(f"{paragraph.strip()}\n\n" * 1000)
    with tiny_nlp.select_pipes(disable="argsuff_conclusion"):
        arguments = tiny_nlp(doc)._.arguments
    assert len(arguments) >= 998
    assert {argument.span.text for argument in arguments} == {paragraph.strip()}
    assert len({argument.score for argument in arguments[1:-1]}) == 1


def test_a_lone_surrogate_is_refused_and_the_pipeline_lives_on(tiny_nlp):
    with pytest.raises(UnicodeEncodeError, match="surrogates not allowed"):
        tiny_nlp("Half \ud83d of an emoji.")
    assert tiny_nlp(TEXT)._.sufficient is False


def test_the_plugin_loads_no_heavy_library_for_other_spacy_users():
    script = (
        "import sys, spacy; from importlib.metadata import entry_points\n"
        "before = set(sys.modules)\n"
        "[one.load() for one in entry_points(group='spacy_factories') if one.name.startswith('argsuff')]\n"
        "print(*{name.split('.')[0] for name in set(sys.modules) - before})"
    )
    loaded = set(python("-c", script).stdout.split())
    assert "spacy_argsuff" in loaded
    assert not loaded & {
        "transformers",
        "peft",
        "ctranslate2",
        "huggingface_hub",
        "tokenizers",
        "ray",
        "pdfplumber",
    }


def test_every_entry_point_resolves():
    points = distribution("spacy-argsuff").entry_points
    assert len(points) > 10
    assert all(callable(point.load()) for point in points)


def test_no_network_says_what_to_do(tmp_path):
    env = {"HF_HUB_OFFLINE": "1", "HF_HUB_CACHE": str(tmp_path), "ARGSUFF_BACKBONES": ""}
    done = python("-m", "spacy_argsuff", "score", "-", input=TEXT, env=env, check=False)
    assert done.returncode == 2
    assert "could not be downloaded" in done.stderr
    assert "ARGSUFF_BACKBONES" in done.stderr
    assert "Traceback" not in done.stderr


@pytest.fixture
def own_backbone(tiny_model, backbones, tmp_path):
    """A pipeline whose span tagger has a private copy of its backbone."""
    backbone = shutil.copytree(backbones / "roberta-base", tmp_path / "mine")
    config = {"components.argsuff_spans.model.encoder.backbone": str(backbone)}
    spacy.load(tiny_model, config=config).to_disk(tmp_path / "model")
    return tmp_path / "model", backbone


@pytest.mark.parametrize("name", ["config.json", "tokenizer.json", "model.safetensors"])
def test_a_missing_or_damaged_backbone_says_what_to_do(own_backbone, name):
    model, backbone = own_backbone
    (backbone / name).write_text("damaged")
    with pytest.raises(ArgsuffError, match="download it again"):
        spacy.load(model)(TEXT)
    (backbone / name).unlink()
    with pytest.raises(ArgsuffError, match=f"lacks {name}"):
        spacy.load(model)(TEXT)


def test_a_bundled_pipeline_needs_no_other_copy(tiny_nlp, own_backbone):
    model, backbone = own_backbone
    bundle_backbones(model)
    shutil.rmtree(backbone)
    assert results(spacy.load(model)(TEXT)) == results(tiny_nlp(TEXT))
