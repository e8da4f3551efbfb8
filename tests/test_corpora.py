import io
from random import Random
from urllib.error import URLError

import pytest
from hypothesis import given
from hypothesis import strategies as st

from files import as_zip, write_files
from spacy_argsuff import ArgsuffError
from spacy_argsuff.corpora import edits
from spacy_argsuff.corpora.contrast import parse_markup, read_contrast, split_of
from spacy_argsuff.corpora.passages import GROUP_KEY, TWIN_KEY, Part, Passage, passage_of
from spacy_argsuff.corpora.reader import make_corpus, make_example
from spacy_argsuff.corpora.samplers import make_span_sampler, make_sufficiency_sampler
from spacy_argsuff.corpora.splits import write_docs
from spacy_argsuff.corpora.ukp import checksum, read_ukp
from spacy_argsuff.corpora.ukp_files import fetch_missing
from tiny import ROOT

ESSAY = "Soup\n\nWe need soup.\nSoup is warm, so soup is good.\nMy aunt likes it.\nEat soup."
FILES = {
    "essay001.txt": ESSAY.encode(),
    "essay001.ann": b"T1\tMajorClaim 6 18\tWe need soup\nT2\tPremise 20 32\tSoup is warm\n"
    b"T3\tClaim 37 49\tsoup is good\n",
    "train-test-split.csv": b'"ID";"SET"\r"essay001";"TEST"',
    "data-tokenized.tsv": b"E\tA\tT\tL\r1\t1\tSoup is warm , so soup is \xd2good .\t\r"
    b"1\t2\tMy aunt likes it .\tinsufficient",
}


@pytest.mark.parametrize("packed", [False, True])
def test_the_two_corpora_are_joined(tmp_path, blank, packed):
    nested = as_zip({"a/brat-project-final.zip": as_zip(FILES), "__MACOSX/a/._brat-project-final.zip": b"x"})
    write_files(tmp_path, {"ArgumentAnnotatedEssays-2.0 (1).zip": nested} if packed else FILES)
    [doc] = read_ukp(tmp_path, blank, checksum(FILES))["test"]
    assert [span.label_ for span in doc.spans["argsuff"]] == ["MAJOR_CLAIM", "PREMISE", "CONCLUSION"]
    found = [(argument.span.text, argument.sufficient) for argument in doc._.arguments]
    assert found == [("Soup is warm, so soup is good.", True), ("My aunt likes it.", False)]


@pytest.mark.parametrize(
    ("files", "problem"),
    [
        ({}, "lacks"),
        (FILES, "incomplete or changed"),
        ({"ArgumentAnnotatedEssays-2.0.zip": b"<html>"}, "damaged"),
    ],
)
def test_a_missing_or_corrupt_corpus_says_where_to_get_it(tmp_path, blank, files, problem):
    write_files(tmp_path, files)
    with pytest.raises(ArgsuffError, match=problem) as raised:
        read_ukp(tmp_path, blank)
    assert all(
        part in str(raised.value) for part in ("tudatalib/2422", str(tmp_path), "research only", "run open")
    )


@pytest.mark.parametrize(
    ("split", "stance", "relation", "relabel", "label"),
    [
        ("train", "Against", "attacks", True, "PREMISE"),
        ("train", "Against", "attacks", False, "CONCLUSION"),
        ("train", "Against", "supports", True, "CONCLUSION"),
        ("train", "For", "attacks", True, "CONCLUSION"),
        ("test", "Against", "attacks", True, "CONCLUSION"),
    ],
)
def test_only_a_rebutted_objection_in_training_becomes_a_premise(
    tmp_path, blank, split, stance, relation, relabel, label
):
    links = f"A1\tStance T3 {stance}\nR1\t{relation} Arg1:T2 Arg2:T3\t\n"
    files = FILES | {
        "essay001.ann": FILES["essay001.ann"] + links.encode(),
        "train-test-split.csv": f'"ID";"SET"\r"essay001";"{split.upper()}"'.encode(),
    }
    write_files(tmp_path, files)
    [doc] = read_ukp(tmp_path, blank, checksum(files), objections_as_premises=relabel)[split]
    assert doc.spans["argsuff"][-1].label_ == label


def test_a_label_for_other_text_is_refused(tmp_path, blank):
    files = FILES | {"data-tokenized.tsv": FILES["data-tokenized.tsv"].replace(b"aunt", b"uncle")}
    write_files(tmp_path, files)
    with pytest.raises(ArgsuffError, match="essay001, argument 2"):
        read_ukp(tmp_path, blank, checksum(files))


def unreachable(*_, **__):
    raise URLError("no route")


@pytest.mark.parametrize("answer", [unreachable, lambda *_, **__: io.BytesIO(b"<html>Are you a robot?")])
def test_a_failed_download_leaves_nothing_behind(tmp_path, monkeypatch, answer):
    monkeypatch.setattr("urllib.request.urlopen", answer)
    with pytest.raises(ArgsuffError, match="could not be fetched"):
        fetch_missing(tmp_path)
    assert not list(tmp_path.iterdir())


def test_the_published_corpora(ukp, blank):
    splits = read_ukp(ukp, blank)
    docs = [doc for split in splits.values() for doc in split]
    labels = [argument.sufficient for doc in docs for argument in doc._.arguments]
    assert {name: len(split) for name, split in splits.items()} == {"train": 300, "dev": 22, "test": 80}
    assert (labels.count(True), labels.count(False)) == (681, 348)
    assert sum(span.label_ == "CONCLUSION" for doc in docs for span in doc.spans["argsuff"]) == 1506


@pytest.fixture(scope="module")
def contrast(blank):
    return read_contrast(ROOT / "corpus", blank)


def test_families_stay_in_one_split_for_good(contrast):
    families = [{doc.user_data[GROUP_KEY] for doc in docs} for docs in contrast.values()]
    assert sum(map(len, families)) == len(set.union(*families))
    assert (
        "".join(split_of(f"academic-{number:03}")[1] for number in range(30))
        == "rrrrrrrrrrrrrrerrrrrrrrrreerrr"
    )


def test_a_bad_corpus_line_is_named(tmp_path, blank):
    (tmp_path / "mine.jsonl").write_text(
        '\n{"family": "a", "text": "<c>Open", "sufficient": true, "reason": null}'
    )
    with pytest.raises(ArgsuffError, match=r"mine\.jsonl, line 2.*unclosed"):
        read_contrast(tmp_path, blank)


@given(st.lists(st.tuples(st.text("abé😀", min_size=1), st.sampled_from("cp")), max_size=5))
def test_markup_survives_a_doc(blank, marks):
    passage = Passage(parse_markup(" ".join(f"<{tag}>{text}</{tag}>" for text, tag in marks)))
    found = [
        (part.text, part.label[0].lower()) for part in passage_of(passage.to_doc(blank)).parts if part.label
    ]
    assert found == marks


def test_an_example_cue_is_inserted_and_deleted():
    plain = Passage(parse_markup("<c>Soup is good</c>. <p>It is warm</p>."), sufficient=True)
    cued = edits.insert_example_cue(plain, ["For example, "], Random(1))
    assert (cued.text, cued.sufficient) == ("Soup is good. For example, it is warm.", True)
    restored = edits.toggle_example_cue(cued, Random(1))
    assert restored.text == plain.text
    assert Part("It is warm", "PREMISE") in restored.parts


@pytest.mark.parametrize("sampler", [make_span_sampler(), make_sufficiency_sampler()])
def test_epochs_differ_and_follow_the_seed(contrast, sampler):
    first, again, other = (sampler(contrast["dev"], Random(seed)) for seed in (0, 0, 1))
    assert first == again != other


def test_padding_adds_weak_premises_and_keeps_the_label():
    sound = Passage(parse_markup("<c>Soup is good</c>, as <p>it is warm</p>"), sufficient=True)
    weak = Passage(parse_markup("<p>my aunt likes it</p>, so <c>soup is best</c>"), sufficient=False)
    padded = edits.padded(sound, weak, Random(0))
    assert (padded.text, padded.sufficient) == ("Soup is good, as it is warm. My aunt likes it.", True)


def test_a_twin_follows_its_unrated_original(tmp_path, blank):
    parts = parse_markup("<c>Soup is good</c>. For example, <p>it is warm</p>.")
    docs = [Passage(parts, str(rating), True, rating=rating).to_doc(blank) for rating in (None, 0.9)]
    write_docs(docs, tmp_path / "train.spacy")
    sampler = make_sufficiency_sampler(cue_edits=0, mismarks=0, negatives=0, twins=0)
    references = [example.reference for example in make_corpus(str(tmp_path), sampler=sampler)(blank)]
    assert [doc.text for doc in references if TWIN_KEY in doc.user_data] == [
        docs[0].text,
        "Soup is good. It is warm.",
    ]
    assert [doc._.sufficiency for doc in references if TWIN_KEY not in doc.user_data] == [0.9]


def test_an_epoch_can_leave_out_rated_texts_and_keep_the_rest(blank):
    parts = parse_markup("<c>Soup is good</c>, as <p>it is warm</p>.")
    docs = [Passage(parts, str(rating), True, rating=rating).to_doc(blank) for rating in (None, 0.9)]
    sampler = make_sufficiency_sampler(negatives=0, rated_singles=0)
    assert [passage.rating for passage in sampler(docs, Random(0))] == [None]


def test_an_example_shows_the_pipeline_no_verdict(contrast, blank):
    example = make_example(blank, contrast["dev"][0], give_spans=True)
    assert example.reference._.sufficient is not None
    assert [argument.sufficient for argument in example.predicted._.arguments] == [None]
