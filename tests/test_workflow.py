"""`project.yml` from start to end, on tiny backbones."""

import json
import shutil

import pytest
import spacy
import srsly

from helpers import python
from spacy_argsuff.corpora.splits import read_docs, write_docs
from tiny import ESSAY, ROOT

STEPS = {name: 2 for name in srsly.read_yaml(ROOT / "project.yml")["vars"] if name.endswith("_steps")}


@pytest.fixture(autouse=True)
def tiny_backbones(backbones, monkeypatch):
    monkeypatch.setenv("ARGSUFF_BACKBONES", str(backbones))


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    """Shared, so that `all` can skip the steps that `open` has finished."""
    tmp_path = tmp_path_factory.mktemp("project")
    shutil.copy(ROOT / "project.yml", tmp_path)
    shutil.copytree(ROOT / "configs", tmp_path / "configs")
    (tmp_path / "corpus").mkdir()
    lines = (ROOT / "corpus/contrast.jsonl").read_bytes().splitlines(keepends=True)
    (tmp_path / "corpus/contrast.jsonl").write_bytes(b"".join(lines[::20]))
    return tmp_path


def run(project, workflow, **variables):
    overrides = [part for name, value in variables.items() for part in (f"--vars.{name}", value)]
    return python("-m", "spacy", "project", "run", workflow, ".", *overrides, cwd=project)


def test_open_needs_no_ukp_data_and_holds_no_shipped_weights(project):
    run(project, "open", **STEPS)
    assert json.loads((project / "metrics/open.json").read_text()).keys() == {"contrast"}
    saved = {path.read_bytes() for path in project.glob("training/open/pipeline/*/*.safetensors")}
    assert len(saved) == 3
    assert not saved & {path.read_bytes() for path in ROOT.glob("spacy_argsuff/weights/**/*.safetensors")}
    assert list(project.glob("packages/en_argsuff_open-*/dist/*.whl"))


def test_all_packages_a_classifier_that_reads_generated_conclusions(project, ukp, blank):
    variables = {
        "ukp": ukp,
        "input": "all",
        **STEPS,
    }
    run(project, "prepare", **variables)
    for path in project.glob("data/all/*/ukp.spacy"):
        write_docs(read_docs(path, blank.vocab)[:4], path)
    _, *steps = srsly.read_yaml(project / "project.yml")["workflows"]["all"]
    for step in steps:
        run(project, step, **variables)
    figures = json.loads((project / "metrics/all.json").read_text())["ukp"]
    assert figures["documents"] == 4
    assert all(isinstance(figures[name], float) for name in ("span_f1", "macro_f1", "conclusion_bertscore"))
    [packaged] = project.glob("packages/en_argsuff-*/en_argsuff/en_argsuff-*")
    nlp = spacy.load(packaged)
    assert nlp.get_pipe("argsuff_sufficiency").variant == "all"
    assert nlp(ESSAY)._.assessed
    assert any(requirement.startswith("spacy-argsuff") for requirement in nlp.meta["requirements"])
