import csv
import json
import subprocess
import sys
import time

import pytest
import spacy
from typer.testing import CliRunner

from files import as_csv, write_files
from helpers import python
from spacy_argsuff import ArgsuffError
from spacy_argsuff.batch.folder import FILES, open_folder
from spacy_argsuff.batch.scoring import Scorer
from spacy_argsuff.cli import app

SOUND = "We need a bridge because the ferry sank and the river is wide."
WEAK = "My aunt likes soup, so all people like soup."


@pytest.fixture
def essays(tmp_path):
    return write_files(tmp_path / "essays", {"a.txt": SOUND, "b.txt": WEAK})


@pytest.fixture
def score(tiny_model):
    def run(*arguments, model=tiny_model, **options):
        command = ["score", "--model", str(model), *map(str, arguments)]
        return CliRunner().invoke(app, command, catch_exceptions=False, **options)

    return run


@pytest.fixture
def scored_texts(monkeypatch):
    texts, original = [], Scorer.score
    monkeypatch.setattr(Scorer, "score", lambda self, new: texts.extend(new) or original(self, new))
    return texts


def records(lines):
    return [json.loads(line) for line in lines.splitlines()]


def test_json_is_one_line_for_each_document_and_nothing_else(score, essays):
    done = score(essays, "--json")
    sound, weak = records(done.stdout)
    assert (done.exit_code, sound["id"], sound["sufficient"], weak["text"]) == (0, "a.txt", True, WEAK)
    assert weak["arguments"] == [
        {
            "start": 0,
            "end": len(WEAK),
            "conclusion": {"start": 23, "end": 43, "text": "all people like soup"},
            "other_conclusions": [],
            "premises": [{"start": 0, "end": 18, "text": "My aunt likes soup"}],
            "generated_conclusion": "all people like soup",
            "score": weak["score"],
            "sufficient": False,
            "reason": "anecdote",
        }
    ]


def test_standard_input_without_generation(score):
    [record] = records(score("-", "--json", "--no-generate", input=WEAK.encode("utf-16")).stdout)
    assert (record["sufficient"], record["arguments"][0]["generated_conclusion"]) == (False, None)


def test_the_terminal_view_explains_and_obeys_no_markup(score, essays):
    write_files(essays, {"[red]\x1b[2J.txt": WEAK})
    shown = score(essays).stdout
    assert all(
        part in shown for part in ("rests on an example", "You concluded: all people like soup", "[red]")
    )
    assert "\x1b" not in shown


def test_a_failure_gets_a_row_and_the_run_goes_on(score, essays, tmp_path):
    write_files(essays, {"a0.docx": b"broken"})
    done = score(essays, "--out", tmp_path / "out")
    assert done.exit_code == 1
    assert "a0.docx: Unreadable" in done.stderr
    assert [bool(one["error"]) for one in records((tmp_path / "out/results.jsonl").read_text())] == [
        False,
        True,
        False,
    ]
    assert all("a0.docx" in (tmp_path / "out" / name).read_text(encoding="utf-8") for name in FILES)


def test_no_cell_can_become_a_formula(score, tmp_path):
    ids = ["=1+1", "+1", "-1", "@A1", "\t=1", "a;=1", "007", "Zoë"]
    write_files(tmp_path, {"in.csv": as_csv([["id", "text"], *([id, WEAK] for id in ids)])})
    score(tmp_path / "in.csv", "--out", tmp_path / "out")
    table = (tmp_path / "out/results.csv").read_bytes()
    assert table.startswith(b"\xef\xbb\xbf")
    found = [row["id"] for row in csv.DictReader(table.decode("utf-8-sig").splitlines())]
    assert found == ["'=1+1", "'+1", "'-1", "'@A1", "'=1", "a;'=1", "007", "Zoë"]


def test_only_a_changed_file_or_model_is_scored_again(score, essays, scored_texts, tiny_model, tmp_path):
    out = essays / "out"
    score(essays, "--out", out)
    write_files(essays, {"b.txt": WEAK + " Yes."})
    score(essays, "--out", out)
    assert scored_texts == [SOUND, WEAK, WEAK + " Yes."]
    changed = spacy.load(tiny_model)
    changed.get_pipe("argsuff_sufficiency").model.get_ref("head").get_param("b")[0] += 1
    changed.to_disk(tmp_path / "changed")
    score(essays, "--out", out, model=tmp_path / "changed")
    assert scored_texts[3:] == [SOUND, WEAK + " Yes."]
    assert len(records((out / "results.jsonl").read_text())) == 2


@pytest.mark.parametrize("name", FILES)
@pytest.mark.parametrize("edited", [False, True])
def test_a_users_file_is_not_overwritten_unasked(score, essays, tmp_path, name, edited):
    if edited:
        score(essays, "--out", tmp_path / "out")
    out = write_files(tmp_path / "out", {name: "my notes"})
    with pytest.raises(ArgsuffError, match="--overwrite"):
        score(essays, "--out", out)
    assert (out / name).read_text() == "my notes"
    assert score(essays, "--out", out, "--overwrite").exit_code == 0
    assert "a.txt" in (out / name).read_text(encoding="utf-8")


def test_results_for_other_inputs_are_not_replaced_unasked(score, essays, tmp_path):
    score(essays / "a.txt", "--out", tmp_path / "out")
    with pytest.raises(ArgsuffError, match="not among these inputs"):
        score(essays / "b.txt", "--out", tmp_path / "out")
    assert score(essays, "--out", tmp_path / "out").exit_code == 0


def test_two_runs_cannot_share_a_folder(score, essays, tmp_path):
    with open_folder(tmp_path / "out", ""), pytest.raises(ArgsuffError, match="Another run"):
        score(essays, "--out", tmp_path / "out")


def test_a_pipeline_that_cannot_judge_is_refused(score, essays, blank, tmp_path):
    blank.to_disk(tmp_path / "blank")
    with pytest.raises(ArgsuffError, match="no argsuff_sufficiency"):
        score(essays, model=tmp_path / "blank")


@pytest.fixture
def many(tmp_path):
    rows = [[number, f"{(SOUND, WEAK)[number % 2]} Number {number}."] for number in range(900)]
    return write_files(tmp_path, {"many.csv": as_csv([["id", "text"], *rows])}) / "many.csv"


def test_a_killed_run_resumes_to_the_same_files(score, many, scored_texts, tiny_model, tmp_path):
    broken, whole = tmp_path / "broken", tmp_path / "whole"
    command = [sys.executable, "-m", "spacy_argsuff", "score", many, "--model", tiny_model, "--out", broken]
    with subprocess.Popen(command) as process:
        while process.poll() is None and not any(
            path.stat().st_size > 9000 for path in broken.glob("*.jsonl")
        ):
            time.sleep(0.01)
        process.kill()
    score(many, "--out", broken)
    assert 0 < len(scored_texts) < 900
    score(many, "--out", whole)
    assert all((broken / name).read_bytes() == (whole / name).read_bytes() for name in FILES)


def test_a_local_ray_gives_the_same_results(score, essays, tiny_model):
    write_files(
        essays, {"c.pdf": b"broken", **{f"d{number}.txt": f"{WEAK} No. {number}." for number in range(30)}}
    )
    on_ray = python(
        "-m", "spacy_argsuff", "score", essays, "--model", tiny_model, "--json", "--ray", check=False
    )
    assert on_ray.stdout == score(essays, "--json").stdout, on_ray.stderr
    assert on_ray.returncode == 1
