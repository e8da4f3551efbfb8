import json
import shutil
from statistics import fmean

import numpy
import pytest
import spacy
from spacy.language import Language
from typer.testing import CliRunner

import tiny
from spacy_argsuff import ArgsuffError
from spacy_argsuff.annotations.arguments import REASONS, ArgumentData
from spacy_argsuff.annotations.results import write_arguments
from spacy_argsuff.cli import app
from spacy_argsuff.corpora.contrast import parse_markup
from spacy_argsuff.corpora.edits import EXAMPLE_CUES
from spacy_argsuff.corpora.outside import read_argotario, read_dagstuhl, read_microtexts
from spacy_argsuff.corpora.passages import Passage
from spacy_argsuff.corpora.splits import write_docs
from spacy_argsuff.evaluation.baselines import lacks_cue, verdict_baselines
from spacy_argsuff.evaluation.calibration import fit_reasons, fit_verdicts
from spacy_argsuff.evaluation.cues import UNSEEN_CUES, measure_cue_flips
from spacy_argsuff.evaluation.intervals import bootstrap
from spacy_argsuff.evaluation.metrics import auc, calibration_error, macro_recall
from spacy_argsuff.pipeline.verdicts import OUTPUT_COUNT, probability

BRIDGE = "We need a bridge because the ferry sank and the river is wide."
SOUP = "My aunt likes soup, so all people like soup."
GRAPH = """<arggraph><edu id="e1">My aunt likes soup,</edu><edu id="e2">so all people like soup.</edu>
<adu id="a1"/><adu id="a2"/><edge src="e1" trg="a1"/><edge src="e2" trg="a2"/><edge src="{}" trg="{}"/>
</arggraph>"""


def run(*arguments):
    return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)


def test_an_interval_draws_whole_groups():
    values = [0, 1] * 100
    loose, tight = (
        bootstrap(fmean, zip(groups, values, strict=True)) for groups in ([*range(10)] * 20, range(200))
    )
    assert loose.value == tight.value == 0.5
    assert (tight.low, tight.high) == pytest.approx((0.43, 0.57), abs=0.01)
    assert loose.low < 0.31


def test_an_undefined_statistic_gives_no_figure():
    assert bootstrap(fmean, []) is None
    assert bootstrap(auc, enumerate([(True, 0.1), (True, 0.9)])) is None


def test_metrics_on_known_cases():
    assert calibration_error([(True, 0.75)] * 3 + [(False, 0.75)]) == 0
    assert calibration_error([(False, 1.0), (True, 0.2)]) == pytest.approx(0.9)
    assert macro_recall([("a", "a")] * 9 + [("b", "a")]) == 0.5


def test_each_baseline_wins_where_its_shortcut_holds():
    by_cue = verdict_baselines([("For example, no", False), ("It is so", True)])
    by_length = verdict_baselines([("It is not so", False), ("It is", True)])
    assert by_cue["cue"] == by_length["length"] == 1
    assert by_cue["length"] < 0.5 > by_length["cue"]


@Language.component("cue_follower")
def cue_follower(doc):
    write_arguments(doc, [ArgumentData(0, len(doc.text), sufficient=lacks_cue(doc.text))], assessed=True)
    return doc


def test_a_model_that_follows_cues_always_flips():
    nlp = spacy.blank("en")
    nlp.add_pipe("cue_follower")
    texts = ["<c>Soup is good</c>. <p>It is warm</p>.", "<c>Tea is good</c>. For example, <p>it is warm</p>."]
    figures = measure_cue_flips(nlp, [Passage(parse_markup(text)) for text in texts])
    assert (figures["flips_cue_deleted"].value, figures["flips_cue_inserted"].value) == (1, 1)


def test_the_unseen_cues_are_unseen():
    seen = " ".join([*EXAMPLE_CUES, *(path.read_text("utf-8") for path in tiny.ROOT.glob("corpus/*.jsonl"))])
    assert not [cue for cue in UNSEEN_CUES if cue.lower().strip(", ") in seen.lower()]


def test_calibration_undoes_overconfidence():
    random = numpy.random.default_rng(0)
    logits = random.normal(0.5, 1.5, (4000, OUTPUT_COUNT))
    labels = random.random(4000) < probability(logits)
    scales, shifts = fit_verdicts(4 * logits, labels, numpy.ones(4000))
    before, after = (
        calibration_error(list(zip(labels, probability(one), strict=True)))
        for one in (4 * logits, 4 * logits * scales + shifts)
    )
    assert after < 0.03 < 0.1 < before


def test_calibration_lifts_a_reason_that_is_never_named():
    truths = numpy.arange(300) % len(REASONS)
    logits = 3 * numpy.eye(len(REASONS))[truths]
    logits[:, -1] -= 4
    shifts = fit_reasons(logits, [REASONS[truth] for truth in truths])
    assert ((logits + shifts).argmax(axis=1) == truths).all()


def test_calibrate_moves_a_saved_pipeline_towards_the_labels(tiny_nlp, tiny_model, tmp_path):
    folder = shutil.copytree(tiny_model, tmp_path / "model")
    docs = [
        Passage(parse_markup(tiny.ROWS[0][0]), "", label).to_doc(tiny_nlp) for label in [True, False] * 40
    ]
    write_docs(docs, tmp_path / "dev.spacy")
    assert "80 arguments" in run("calibrate", folder, tmp_path / "dev.spacy").stdout
    assert tiny_nlp(BRIDGE)._.sufficiency > 0.9
    assert spacy.load(folder)(BRIDGE)._.sufficiency == pytest.approx(0.5, abs=0.1)


def test_evaluate_reports_every_set(tiny_nlp, tiny_model, tmp_path):
    write_docs([example.reference for example in tiny.examples(tiny_nlp)], tmp_path / "mine.spacy")
    rated = [{"text": BRIDGE, "sufficiency": [3, 2]}, {"text": SOUP, "sufficiency": [1, 1]}]
    (tmp_path / "rated.jsonl").write_text("\n".join(map(json.dumps, rated)))
    (tmp_path / "game.tsv").write_text(
        f"Intended Fallacy\tText\nNo Fallacy\t{BRIDGE} {BRIDGE}\nNo Fallacy\tToo short\n"
        f'Hasty Generalization\t"{SOUP} {SOUP}\nRed Herring\t{SOUP} {SOUP}\n'
    )
    (tmp_path / "right.xml").write_text(GRAPH.format("a1", "a2"))
    (tmp_path / "wrong.xml").write_text(GRAPH.format("a2", "a1"))
    sets = [part for name in ("dagstuhl", "argotario", "microtexts") for part in (f"--{name}", tmp_path)]
    out = tmp_path / "figures.json"
    done = run("evaluate", tmp_path, "--model", tiny_model, "--no-bertscore", "--out", out, *sets)
    figures = json.loads(out.read_text())
    assert (figures["mine"]["macro_f1"], figures["mine"]["reason_macro_recall"]) == (1, 1)
    assert figures["mine"]["details"]["macro_f1"]["baselines"]["cue"] == pytest.approx(1 / 3)
    assert figures["dagstuhl"]["spearman"] == pytest.approx(1)
    assert figures["argotario"]["details"]["auc"]["count"] == 2
    assert figures["microtexts"]["conclusion_matches_root"] == 0.5
    assert "dagstuhl (development data" in done.stdout


@pytest.mark.parametrize("read", [read_dagstuhl, read_argotario, read_microtexts])
def test_a_wrong_outside_file_is_named(read, tmp_path):
    (tmp_path / "other").write_text("a,b\n1,2\n")
    for path in (tmp_path, tmp_path / "other"):
        with pytest.raises(ArgsuffError, match=r"cannot be read.*Give"):
            read(path)
