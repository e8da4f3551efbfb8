"""How spans become arguments, and how results are kept."""

import dataclasses
import pickle

import pytest
from spacy.tokens import DocBin

import tiny
from helpers import marked, python, results
from spacy_argsuff import ArgsuffError
from spacy_argsuff.annotations.arguments import find_arguments
from spacy_argsuff.annotations.marks import read_marks, write_marks

TEXT = (
    "Trams\n\nMany cities are choked. We need trams.\n\nTrams are clean, as they burn nothing. "
    "So trams help us.\n\nTrams are pretty. Nobody doubts it.\n\n"
    "In the end, we must build trams, for buses are full."
)
THESIS, RESTATED = ("We need trams", "MAJOR_CLAIM"), ("we must build trams", "MAJOR_CLAIM")
CLEAN, HELP = ("Trams are clean", "CONCLUSION"), ("trams help us", "CONCLUSION")
PRETTY = ("Trams are pretty", "CONCLUSION")
BURN, FULL = ("they burn nothing", "PREMISE"), ("buses are full", "PREMISE")


def outline(doc):
    def quote(offsets):
        return offsets and doc.text[slice(*offsets)]

    return [(quote(one.conclusion), list(map(quote, one.premises))) for one in find_arguments(doc, "argsuff")]


@pytest.mark.parametrize(
    ("spans", "expected"),
    [
        ([], []),
        ([THESIS, CLEAN, BURN, HELP, RESTATED], [("trams help us", ["they burn nothing"])]),
        ([THESIS, RESTATED, FULL], [("we must build trams", ["buses are full"])]),
        ([BURN], [(None, ["they burn nothing"])]),
        ([CLEAN, BURN, PRETTY], [("Trams are clean", ["they burn nothing"]), ("Trams are pretty", [])]),
        ([THESIS, PRETTY], [("Trams are pretty", ["Nobody doubts it"])]),
        (
            [("Trams are clean", "claim"), ("they burn nothing", "Premise")],
            [("Trams are clean", ["they burn nothing"])],
        ),
        ([("Trams", "CLAIM"), BURN], [("Trams", []), (None, ["they burn nothing"])]),
        ([PRETTY, ("us.\n\nTrams", "PREMISE")], [("Trams are pretty", ["us.\n\nTrams"])]),
    ],
)
def test_a_users_spans_make_these_arguments(blank, spans, expected):
    assert outline(marked(blank, TEXT, *spans)) == expected


def test_predicted_claims_with_no_reason_anywhere_are_one_argument(blank):
    doc = marked(blank, TEXT, THESIS, PRETTY, RESTATED)
    write_marks(doc, "argsuff", read_marks(doc, "argsuff"), predicted=True)
    assert outline(doc) == [("We need trams", [])]


def test_an_unknown_label_is_named(blank):
    with pytest.raises(ArgsuffError, match=r"'EVIDENCE'.*PREMISE"):
        outline(marked(blank, TEXT, ("Trams", "EVIDENCE")))


def test_a_users_group_is_never_overwritten(tiny_nlp):
    doc = tiny_nlp(marked(tiny_nlp, TEXT, ("Trams are clean", "claim"), BURN))
    assert [span.label_ for span in doc.spans["argsuff"]] == ["claim", "PREMISE"]
    assert [argument.conclusion.text for argument in doc._.arguments] == ["Trams are clean"]


def test_our_own_group_is_replaced(tiny_nlp):
    doc = tiny_nlp(tiny.examples(tiny_nlp)[0].text)
    before = results(doc)
    doc.spans["argsuff"].append(doc.char_span(0, 2, "PREMISE"))
    assert results(tiny_nlp(doc)) == before


def test_new_spans_void_the_old_verdict(tiny_nlp):
    doc = tiny_nlp(marked(tiny_nlp, TEXT, CLEAN, BURN))
    doc.spans["argsuff"] = list(doc.spans["argsuff"])[1:]
    tiny_nlp.get_pipe("argsuff_spans")(doc)
    assert (doc._.assessed, doc._.sufficient, doc.cats) == (False, None, {})


def test_no_argument_differs_from_not_assessed(tiny_nlp):
    doc = marked(tiny_nlp, TEXT)
    assert (doc._.assessed, doc._.arguments) == (False, [])
    tiny_nlp(doc)
    assert (doc._.assessed, doc._.sufficient, doc._.sufficiency, doc.cats) == (True, None, None, {})


@pytest.fixture
def judged(tiny_nlp):
    doc = marked(tiny_nlp, TEXT, CLEAN, BURN, PRETTY)
    doc.cats["SPORT"] = 0.25
    return tiny_nlp(doc)


def test_the_weakest_argument_decides(judged):
    assert judged._.arguments[1].reason == "no_premises"
    assert (judged._.sufficient, judged._.sufficiency) == (False, 0.0)
    assert judged.cats == {"SPORT": 0.25, "SUFFICIENT": 0.0, "INSUFFICIENT": 1.0}
    assert judged._.generated_conclusion == judged._.arguments[0].generated_conclusion


def test_arguments_are_read_only(judged):
    with pytest.raises(dataclasses.FrozenInstanceError):
        judged._.arguments[0].score = 1.0


def test_results_survive_pickle_and_json(judged):
    assert results(pickle.loads(pickle.dumps(judged))) == results(judged)
    assert judged.to_json()["cats"]["SUFFICIENT"] == 0.0


def test_a_docbin_is_readable_after_the_import_alone(judged, tmp_path):
    DocBin(docs=[judged], store_user_data=True).to_disk(tmp_path / "docs.spacy")
    script = (
        "import sys, spacy_argsuff; from spacy.tokens import DocBin; from spacy.vocab import Vocab\n"
        "[doc] = DocBin().from_disk(sys.argv[1]).get_docs(Vocab())\n"
        "print(doc._.sufficient, doc._.arguments); assert 'transformers' not in sys.modules"
    )
    assert python("-c", script, tmp_path / "docs.spacy").stdout == f"False {judged._.arguments}\n"


def test_results_from_a_newer_release_are_refused(judged):
    judged.user_data["argsuff"]["format"] += 1
    with pytest.raises(ArgsuffError, match="Upgrade"):
        _ = judged._.arguments


def test_merging_tokens_keeps_the_arguments(judged):
    before = str(judged._.arguments)
    with judged.retokenize() as retokenizer:
        retokenizer.merge(judged[2:6])
        retokenizer.merge(judged._.arguments[0].premises[0])
    assert str(judged._.arguments) == before


def test_running_again_after_a_merge_finds_the_same_spans(tiny_nlp):
    doc = tiny_nlp(marked(tiny_nlp, TEXT, CLEAN, BURN, RESTATED, FULL))
    before = [(one["conclusions"], one["premises"]) for one in results(doc)]
    with doc.retokenize() as retokenizer:
        retokenizer.merge(doc[2:10])
    assert [(one["conclusions"], one["premises"]) for one in results(tiny_nlp(doc))] == before


@pytest.mark.parametrize("name", ["argsuff_spans", "argsuff_conclusion", "argsuff_sufficiency"])
def test_running_a_component_twice_changes_nothing(tiny_nlp, name):
    doc = tiny_nlp(tiny.ESSAY)
    before = doc.to_bytes()
    assert doc._.arguments
    assert tiny_nlp.get_pipe(name)(doc).to_bytes() == before
