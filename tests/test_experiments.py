import csv
import shutil
from dataclasses import replace

import numpy
import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st
from typer.testing import CliRunner

import tiny
from helpers import python
from spacy_argsuff import ArgsuffError
from spacy_argsuff.annotations.arguments import ArgumentData, find_arguments
from spacy_argsuff.annotations.results import write_arguments
from spacy_argsuff.cli import app, experiment
from spacy_argsuff.corpora.contrast import parse_markup
from spacy_argsuff.corpora.folds import argument_items, claim_items, grouped_folds, official_folds
from spacy_argsuff.corpora.passages import GROUP_KEY, Passage
from spacy_argsuff.experiments.generators import add_out_of_fold_conclusions
from spacy_argsuff.experiments.recipes import fit, read_recipe
from spacy_argsuff.experiments.runs import System, cross_validate, run_here
from spacy_argsuff.experiments.store import Store
from spacy_argsuff.experiments.tables import FoldScores
from spacy_argsuff.experiments.usefulness import verdict
from spacy_argsuff.models.paragraph_gap import cut_gap
from spacy_argsuff.pipeline.losses import LOSSES, batch_loss
from spacy_argsuff.pipeline.verdicts import OUTPUT_COUNT

PROFILES = tiny.ROOT / "configs/profiles"


def made_up_essays():
    nlp, essays = spacy.blank("en"), []
    for number in range(10):
        lines = ["A title", "It opens here.", *(row[0] for row in tiny.ROWS[:2]), "It closes here."]
        essay = Passage(parse_markup("\n".join(lines)), f"essay{number:03}").to_doc(nlp)
        pairs = zip(find_arguments(essay, "argsuff"), (True, False), strict=True)
        write_arguments(essay, [replace(one, sufficient=label) for one, label in pairs])
        essays.append(essay)
    return essays


@pytest.fixture
def run(tmp_path, backbones, monkeypatch):
    """`argsuff experiment` on ten made-up essays and tiny backbones."""
    folder = shutil.copytree(backbones, tmp_path / "backbones")
    shutil.copytree(folder / "bart-base", folder / "bart-large")
    monkeypatch.setenv("ARGSUFF_BACKBONES", str(folder))
    monkeypatch.setattr(experiment, "_essays", lambda ukp: made_up_essays())
    shutil.copytree(tiny.ROOT / "configs", tmp_path / "configs")
    for path in tmp_path.glob("configs/profiles/*.cfg"):
        text = path.read_text().replace("FacebookAI/roberta-large", str(folder / "roberta-large"))
        path.write_text(
            "\n".join("epochs = 1" if line.startswith("epochs") else line for line in text.split("\n"))
        )
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("spacy_argsuff.models.infiller._LONGEST_TARGET", 24)

    def run(command, *options):
        arguments = ["experiment", command, "results", "--ukp", ".", *options]
        done = CliRunner().invoke(app, arguments, catch_exceptions=False)
        assert done.exit_code == 0, done.output
        return done.stdout

    return run


def test_the_paper_profile_runs_end_to_end(run, tmp_path):
    paper = ("--profile", "configs/profiles/paper.cfg")
    run("generation", *paper)
    run(
        "sufficiency", *paper, "--split", "essay", "--folds", "0", "--systems", "all,cnn,svm", "--trials", "2"
    )
    page = run("report")
    assert "| BART-supervised | 0-4 | 20 |" in page
    assert "| BART-unsupervised | 0-4 | 20 |" in page
    assert "| `svm` | 0 | 1.000 |" in page
    assert (tmp_path / "results/sufficiency.png").read_bytes().startswith(b"\x89PNG")
    header, *rows = csv.reader((tmp_path / "results/sufficiency.csv").read_text().splitlines())
    assert header == ["system", "fold", "id", "score"]
    assert [row[0] for row in rows] == ["all"] * 4 + ["cnn"] * 4 + ["svm"] * 4


def test_the_cpu_profile_runs_on_predicted_spans_without_the_shipped_weights(run, tmp_path, monkeypatch):
    monkeypatch.setattr("spacy_argsuff.pipeline.base.SHIPPED_WEIGHTS", tmp_path / "gone")
    run(
        "sufficiency",
        "--split",
        "essay",
        "--folds",
        "3",
        "--systems",
        "premises+conclusion",
        "--spans",
        "predicted",
    )
    assert sum(map(len, Store(tmp_path / "results/spans.csv").read()["tagger"].values())) == 10
    assert list(Store(tmp_path / "results/sufficiency.csv").read()["premises+conclusion"]) == [3]


@pytest.mark.parametrize("keeps_last", [False, True])
def test_a_run_keeps_its_best_epoch_or_its_last(keeps_last, blank):
    docs = list(argument_items(made_up_essays(), blank).values())
    # With the score upside down, the best epoch is one that has not learned the data yet.
    changes = {
        "vars": {"keep_last_epoch": keeps_last},
        "training": {"score_weights": {"argsuff_macro_f": -1.0}},
    }
    nlp = fit(read_recipe(PROFILES / "cpu.cfg", "cnn").changed(changes), docs, docs, -1)
    assert (nlp.meta["performance"]["argsuff_macro_f"] == 1) == keeps_last


def test_one_table_never_mixes_splits(run):
    run("sufficiency", "--split", "essay", "--systems", "cue")
    with pytest.raises(ArgsuffError, match="essay folds and gold spans, and this run"):
        run("sufficiency", "--systems", "majority")


def test_a_variant_waits_for_the_generator(run):
    with pytest.raises(ArgsuffError, match="table1"):
        run("sufficiency", "--split", "essay", "--systems", "all")


def test_each_argument_gets_the_conclusion_written_for_its_own_claim(tmp_path, blank):
    essays, store = made_up_essays(), Store(tmp_path / "generation.csv")
    claims = claim_items(essays, blank)

    def copy_claims(train, dev, test):
        return [{"conclusion": doc._.arguments[0].conclusion.text} for doc in test]

    cross_validate(
        System("BART-supervised", copy_claims), claims, grouped_folds(claims), [*range(5)], store, run_here
    )
    for doc in add_out_of_fold_conclusions(argument_items(essays, blank), store).values():
        assert doc._.generated_conclusion == doc._.arguments[0].conclusion.text


def test_a_restart_runs_only_what_is_missing_and_refuses_other_settings(tmp_path, blank):
    items, store, runs = argument_items(made_up_essays(), blank), Store(tmp_path / "a.csv"), []

    def predict(train, dev, test):
        runs.append(len(train))
        return [{"score": 1} for _ in test]

    for numbers in ([0, 1], [0, 1, 2]):
        cross_validate(System("one", predict, "setup"), items, grouped_folds(items), numbers, store, run_here)
    assert runs == [14, 14, 14]
    with pytest.raises(ArgsuffError, match="other settings"):
        cross_validate(System("one", predict, "changed"), items, grouped_folds(items), [3], store, run_here)


def test_grouped_folds_keep_essays_apart_and_test_each_item_once(blank):
    items = argument_items(made_up_essays(), blank)
    folds = grouped_folds(items)
    assert sorted(id for fold in folds[5:10] for id in fold.test) == list(items)
    for fold in folds:
        essays = [
            {items[id].user_data[GROUP_KEY] for id in part} for part in (fold.train, fold.dev, fold.test)
        ]
        assert (list(map(len, essays)), len(set.union(*essays))) == ([7, 1, 2], 10)


def test_the_published_items_and_folds(ukp, blank):
    essays = experiment._essays(ukp)
    items = argument_items(essays, blank)
    folds = official_folds(ukp, list(items))
    assert (len(claim_items(essays, blank)), len(items), len(folds)) == (1506, 1029, 100)
    assert sorted(id for fold in folds[:5] for id in fold.test) == list(items)
    assert "essay001_1" in folds[4].test


def test_the_committed_tables_follow_from_the_committed_predictions(ukp, tmp_path):
    stored = tiny.ROOT / "benchmarks/results"
    shutil.copytree(stored, tmp_path / "results", ignore=shutil.ignore_patterns("tables.md"))
    done = CliRunner().invoke(app, ["experiment", "report", str(tmp_path / "results"), "--ukp", str(ukp)])
    assert done.exit_code == 0, done.output
    assert (tmp_path / "results/tables.md").read_bytes() == (stored / "tables.md").read_bytes()


def test_folds_on_a_local_ray_give_the_same_results(ukp, tmp_path):
    options = ["--ukp", str(ukp), "--systems", "length", "--folds", "0,7"]
    python("-m", "spacy_argsuff", "experiment", "sufficiency", tmp_path / "ray", *options, "--ray", "local")
    CliRunner().invoke(app, ["experiment", "sufficiency", str(tmp_path / "here"), *options])
    on_ray, here = (Store(tmp_path / name / "sufficiency.csv").read() for name in ("ray", "here"))
    assert on_ray == here
    assert set(here["length"]) == {0, 7}


@pytest.mark.parametrize("kind", LOSSES)
def test_each_loss_has_the_gradient_that_it_reports(kind, blank):
    golds = [
        ArgumentData(0, 1, sufficient=True, score=0.7),
        ArgumentData(0, 1, sufficient=False, reason="circular"),
    ]
    lessons = [(blank(""), gold) for gold in [*golds, ArgumentData(0, 1, sufficient=False)]]
    for doc, _ in lessons[:2]:
        doc.user_data["argsuff_twin"] = "same"
    logits, step = numpy.random.default_rng(0).normal(size=(2, 3, OUTPUT_COUNT))
    slope = (batch_loss(kind, lessons, logits + 1e-6 * step)[0] - batch_loss(kind, lessons, logits)[0]) / 1e-6
    assert (batch_loss(kind, lessons, logits)[1] * step).sum() == pytest.approx(slope, abs=1e-3)


phrases = st.lists(st.sampled_from(["we", "need", "soup", "it's", ",", "so"]), max_size=8).map(" ".join)


@given(phrases, phrases, phrases)
def test_a_gap_is_cut_from_a_faithful_copy(before, gap, after):
    assert cut_gap(f"{before} <mask> {after}", f"{before} {gap} {after}") == gap


def test_a_gap_is_cut_from_a_reworded_copy():
    source = "First of all, <mask>. Buses is cheap and they keep the air clean."
    assert (
        cut_gap(source, "First of all, buses help us. Buses are cheap and keep the air clean.")
        == "buses help us"
    )


@pytest.mark.parametrize(
    ("gains", "finding"),
    [([1] * 5, "Too few"), ([1] * 6, " help on"), ([-1] * 6, "harm"), ([1, -1] * 3, "no clear")],
)
def test_the_verdict_on_generated_conclusions(gains, finding):
    def folds(values):
        return {
            fold: FoldScores(0, 0, 0, 0.5 + value * (fold + 1) / 100) for fold, value in enumerate(values)
        }

    assert finding in verdict({"all": folds(gains), "premises+conclusion": folds([0] * len(gains))})
