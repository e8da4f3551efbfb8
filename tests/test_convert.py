import json

import pytest
from hypothesis import given
from hypothesis import strategies as st
from typer.testing import CliRunner

from files import write_files
from spacy_argsuff import ArgsuffError
from spacy_argsuff.annotations.results import has_full_spans
from spacy_argsuff.cli import app
from spacy_argsuff.corpora.passages import GROUP_KEY
from spacy_argsuff.corpora.splits import read_docs
from spacy_argsuff.experiments.tuning import tune
from spacy_argsuff.importers.brat import read_brat
from spacy_argsuff.importers.convert import split_docs, to_docs
from spacy_argsuff.importers.records import Importer
from spacy_argsuff.importers.tables import read_table

TEXT = "On soup\r\n\r\nSoup is good because it is\r\nwarm and it is cheap to make."
ANN = "T1\tThesis 11 23\tSoup is good\nT2\tPremise 32 37;39 43\tit is warm\nA1\tInsufficient T1\n"
ANN_LF = "T1\tThesis 9 21\tSoup is good\r\nT2\tPremise 30 35;36 40\tit is warm\r\nA1\tSufficient T1 no\r\n"


def spans(doc):
    return [(" ".join(span.text.split()), span.label_) for span in doc.spans["argsuff"]]


def from_table(blank, path, content, mapping=()):
    path.write_bytes(content)
    importer = Importer.with_mapping(list(mapping))
    return to_docs(read_table(path, importer, "text", "label"), importer, blank), importer.drops


@pytest.mark.parametrize("ann", [ANN, ANN_LF])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_brat_is_read_however_it_was_saved(tmp_path, blank, ann, encoding):
    write_files(tmp_path, {"one.txt": TEXT.encode(encoding), "one.ann": ann.encode()})
    importer = Importer.with_mapping(["thesis=conclusion"])
    [doc] = to_docs(read_brat(tmp_path, importer), importer, blank)
    assert spans(doc) == [("Soup is good", "CONCLUSION"), ("it is warm", "PREMISE")]
    assert ([one.sufficient for one in doc._.arguments], importer.drops) == ([False], [])


def test_brat_names_all_that_it_drops(tmp_path, blank):
    more = "T3\tPremise 0 4\tOther\nT4\tPremise 35 37\tis\nR1\tsupports Arg1:T2 Arg2:T1\nrubbish\n"
    write_files(tmp_path, {"one.txt": TEXT.encode(), "one.ann": (ANN + more).encode(), "two.txt": b"Alone."})
    importer = Importer({})
    [doc] = to_docs(read_brat(tmp_path, importer), importer, blank)
    assert spans(doc) == [("it is warm", "PREMISE")]
    assert [drop.what for drop in importer.drops] == ["span", "span", "relation", "line", "span", "text"]
    assert "--map 'Thesis=PREMISE' or 'Thesis=CONCLUSION'" in importer.drops[0].why


@given(
    st.lists(st.text("abé", min_size=1, max_size=5), min_size=1, max_size=6), st.sampled_from(["\n", "\r\n"])
)
def test_brat_offsets_survive_any_line_end(tmp_path_factory, words, line_end):
    folder = tmp_path_factory.mktemp("brat")
    starts = [len("\n".join([*words[:index], ""])) for index in range(len(words))]
    ann = "".join(
        f"T{start}\tPremise {start} {start + len(word)}\t{word}\n"
        for start, word in zip(starts, words, strict=True)
    )
    write_files(folder, {"a.txt": line_end.join(words).encode("utf-8-sig"), "a.ann": ann.encode("utf-8-sig")})
    [record] = read_brat(folder, Importer({}))
    assert [record.text[start:end] for start, end, _ in record.marks] == words


def test_a_csv_may_have_labels_spans_or_both(tmp_path, blank):
    table = (
        "Text;Label;Spans;Conclusion;Reason\r\n"
        "Tea is good. It is warm.;strong;;;\r\n"
        'Jam is good. It is red.;;"[[0, 11, ""claim""], [13, 22, ""premise""]]";;\r\n'
        "Café is good. I like it.;FALSE;;café is good;Off topic\r\n"
    )
    docs, drops = from_table(blank, tmp_path / "a.csv", table.encode("utf-8-sig"), ["strong=sufficient"])
    verdicts = [(one.sufficient, one.reason) for doc in docs for one in doc._.arguments]
    assert (verdicts, drops) == ([(True, None), (None, None), (False, "off_topic")], [])
    assert "argsuff" not in docs[0].spans
    assert spans(docs[1]) == [("Jam is good", "CONCLUSION"), ("It is red", "PREMISE")]
    assert [span.text for span in docs[2]._.arguments[0].premises] == ["I like it"]


@pytest.mark.parametrize(
    ("row", "why"),
    [
        ({"text": "It is so.", "label": "maybe"}, "'maybe=sufficient' or 'maybe=insufficient'"),
        ({"text": "", "label": 1}, "Empty"),
        ({"text": "Tea is  good.", "label": "1.0"}, "repeats"),
        ({"text": "Tea is good.", "label": "0.0"}, "with another label"),
        ({"text": "It is so.", "spans": [{"start": 0, "end": 99, "label": "claim"}]}, "not inside"),
        ({"text": "It is so.", "spans": "0-2"}, "not a JSON list"),
        ({"text": "It is so. We know it.\n\nIt is not so. We saw it.", "label": 0}, "several paragraphs"),
        ([], "not a JSON object"),
    ],
)
def test_a_row_that_is_dropped_says_why(tmp_path, blank, row, why):
    lines = "\n".join(map(json.dumps, [{"text": "Tea is good.", "label": True}, row]))
    docs, drops = from_table(blank, tmp_path / "a.jsonl", lines.encode())
    assert (len(docs), drops[0].place) == (1, "line 2")
    assert why in drops[0].why


@pytest.mark.parametrize(
    ("row", "what"),
    [
        (
            {
                "text": "Cars smell. They kill.\n\nIt is late. So we ban cars.",
                "label": 1,
                "conclusion": "we ban cars",
            },
            "label",
        ),
        ({"text": "It is so.", "conclusion": "It is so", "reason": "thin"}, "reason"),
        ({"text": "It is so.", "conclusion": "It is so", "spans": [[0, 8, "claim"]]}, "conclusion"),
    ],
)
def test_a_cell_that_cannot_be_used_is_named_and_the_text_is_kept(tmp_path, blank, row, what):
    [doc], drops = from_table(blank, tmp_path / "a.jsonl", json.dumps(row).encode())
    assert ([drop.what for drop in drops], doc._.arguments[0].sufficient) == ([what], None)


def test_a_blank_among_the_groups_is_named(tmp_path, blank):
    _, drops = from_table(blank, tmp_path / "a.csv", b"text,label,group\nIt is so.,1,a\nIt is not.,0,\n")
    assert [(drop.what, drop.place) for drop in drops] == [("group", "row 3")]


def test_a_json_array_is_not_taken_for_a_missing_column(tmp_path, blank):
    with pytest.raises(ArgsuffError, match="no usable row"):
        from_table(blank, tmp_path / "a.jsonl", json.dumps([{"text": "It is so."}], indent=1).encode())


@pytest.mark.parametrize("counted_on", [TEXT, TEXT.replace("\r\n", "\n")])
def test_table_offsets_survive_either_count_of_a_line_end(tmp_path, blank, counted_on):
    wanted = [("Soup is good", "CONCLUSION"), ("it is cheap to make", "PREMISE")]
    offsets = [[start := counted_on.index(words), start + len(words), label] for words, label in wanted]
    [doc], _ = from_table(blank, tmp_path / "a.jsonl", json.dumps({"text": TEXT, "spans": offsets}).encode())
    assert spans(doc) == wanted


def test_a_brat_conclusion_in_pieces_is_one_span(tmp_path, blank):
    ann = b"T1\tClaim 0 4;15 31\tCars should be banned\n"
    write_files(tmp_path, {"a.txt": b"Cars, I think, should be banned.", "a.ann": ann})
    importer = Importer({})
    [doc] = to_docs(read_brat(tmp_path, importer), importer, blank)
    assert spans(doc) == [("Cars, I think, should be banned", "CONCLUSION")]
    assert [drop.what for drop in importer.drops] == ["gap"]


def test_each_split_gets_both_labels(tmp_path, blank):
    rows = "".join(f"It is so for the {number}th time.,{int(number > 2)}\n" for number in range(12))
    docs, _ = from_table(blank, tmp_path / "a.csv", f"text,label\n{rows}".encode())
    for own in split_docs(docs).values():
        assert {doc._.arguments[0].sufficient for doc in own} == {True, False}


def test_tuning_on_one_kind_of_label_is_refused_before_any_training(tmp_path):
    (tmp_path / "a.csv").write_text("text,label\nIt is so.,1\nIt is not.,1\nIt may be.,1\n")
    CliRunner().invoke(app, ["convert", str(tmp_path / "a.csv"), str(tmp_path)])
    with pytest.raises(ArgsuffError, match="Every training label is the same"):
        tune(tmp_path, tmp_path / "no-profile.cfg", "default", -1, print)


def test_offsets_count_the_spaces_that_open_a_cell(tmp_path, blank):
    [doc], _ = from_table(
        blank, tmp_path / "a.csv", b'text,spans\n  Jam is good for us,"[[2, 13, ""claim""]]"\n'
    )
    assert spans(doc) == [("Jam is good", "CONCLUSION")]
    assert not has_full_spans(doc, "argsuff")


def test_a_missing_column_lists_those_that_are_there(tmp_path, blank):
    with pytest.raises(ArgsuffError, match=r"--label-column.*'text', 'grade'"):
        from_table(blank, tmp_path / "a.csv", b"text,grade\nIt is so.,1\n")


def test_a_group_stays_in_one_split(tmp_path, blank):
    rows = "".join(f"It is so for the {number}th time.,1,{number % 20}\n" for number in range(60))
    docs, _ = from_table(blank, tmp_path / "a.csv", f"text,label,group\n{rows}".encode())
    groups = [{doc.user_data[GROUP_KEY] for doc in own} for own in split_docs(docs).values()]
    assert list(map(len, groups)) == [16, 2, 2]


def test_the_command_reports_and_writes(tmp_path, blank):
    (tmp_path / "a.csv").write_text("text,label\nIt is so.,1\nIt is not.,0\nIt may be.,1\nWho knows?,?\n")
    done = CliRunner().invoke(app, ["convert", str(tmp_path / "a.csv"), str(tmp_path / "out")])
    assert "Dropped 1 x label (row 5)" in done.stdout
    assert len(read_docs(tmp_path / "out", blank.vocab)) == 3
    assert "row 5: text dropped" in (tmp_path / "out/dropped.txt").read_text()
