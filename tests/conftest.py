import os
from pathlib import Path

import pytest
import spacy
from hypothesis import settings

import tiny
from spacy_argsuff.pipeline.assembly import load_pipeline

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=100, database=None)
settings.load_profile("seeded")

COMPONENTS = ("argsuff_spans", "argsuff_conclusion", "argsuff_sufficiency")


@pytest.fixture(scope="session", autouse=True)
def private_cache(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("ARGSUFF_CACHE", str(tmp_path_factory.mktemp("cache")))
        yield


@pytest.fixture(scope="session")
def backbones(tmp_path_factory):
    folder = tmp_path_factory.mktemp("backbones")
    tiny.write_backbones(folder)
    return folder


@pytest.fixture(scope="session")
def tiny_nlp(backbones):
    """All three components, fitted to `tiny.ROWS`."""
    return tiny.train({component: tiny.config(component, backbones) for component in COMPONENTS})


@pytest.fixture(scope="session")
def tiny_model(tiny_nlp, tmp_path_factory):
    folder = tmp_path_factory.mktemp("tiny") / "model"
    tiny_nlp.to_disk(folder)
    return folder


@pytest.fixture(scope="session")
def shipped():
    """All three components with the shipped weights."""
    return load_pipeline(None)


@pytest.fixture(scope="session")
def blank():
    return spacy.blank("en")


@pytest.fixture(scope="session")
def ukp():
    if not os.environ.get("ARGSUFF_UKP"):
        pytest.skip("set ARGSUFF_UKP to the folder that holds the UKP corpora")
    return Path(os.environ["ARGSUFF_UKP"]).resolve()
