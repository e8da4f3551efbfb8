"""The page, in headless Chromium."""

import os
import shutil

import pytest
from playwright.sync_api import sync_playwright

import spacy_argsuff
from spacy_argsuff.report import page as report
from spacy_argsuff.report.records import NO_FINDINGS, findings_of, make_record

WEAK = "My aunt likes soup, so all people like soup."
ATTACK = '<script>document.title="run"</script><img src=x onerror="document.title=1">'


@pytest.fixture(scope="module")
def browser():
    path = os.environ.get("ARGSUFF_CHROMIUM") or shutil.which("chromium") or shutil.which("google-chrome")
    if path is None:
        pytest.skip("put chromium on PATH, or set ARGSUFF_CHROMIUM")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=["--host-resolver-rules=MAP * ~NOTFOUND"])


@pytest.fixture
def show(browser, tmp_path):
    def open_page(records, width=1200):
        report.write_page(records, tmp_path / "index.html")
        page = browser.new_page(viewport={"width": width, "height": 800}, offline=True)
        page.goto((tmp_path / "index.html").as_uri())
        return page

    return open_page


@pytest.fixture(scope="module")
def record(tiny_nlp):
    [argument] = findings_of(tiny_nlp(WEAK))["arguments"]

    def make(id, score, tail=""):
        findings = {"sufficient": False, "score": score, "arguments": [{**argument, "score": score}]}
        return make_record(id, id, WEAK + tail, None, findings)

    return make


@pytest.mark.parametrize("width", [1200, 360])
def test_the_weakest_of_500_essays_is_first_and_one_click_away(show, record, width):
    page = show([record(f"essay{n}" + "_long" * 20, abs(n - 321) / 1000) for n in range(500)], width)
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    assert page.locator(".chart tr").inner_text().split()[-2:] == ["example", "500"]
    assert page.locator(".flagged li:visible").count() == 15
    page.locator(".flagged a").first.click()
    target = page.locator(":target")
    assert 0 <= target.bounding_box()["y"] < 800
    assert page.locator("article:has(:target) h3").inner_text().startswith("essay321_")
    assert target.locator("mark.conclusion").inner_text() == "all people like soup"
    assert target.locator("mark.premise").inner_text() == "My aunt likes soup"
    assert target.locator("dt").all_inner_texts() == ["You concluded", "Your reasons suggest generated"]


def test_markup_in_an_essay_or_a_name_stays_text(show, record):
    page = show([record(ATTACK, 0.1, f"\n\n{ATTACK}"), make_record(ATTACK, "", "", ATTACK, NO_FINDINGS)])
    assert page.locator("script, img").count() == 0
    assert page.locator("h3").inner_text() == page.locator(".other").inner_text() == ATTACK


def test_it_prints_an_essay_on_each_page_and_shows_no_score(show, record):
    page = show([record("a", 0.123), record("b", 0.123)])
    assert "12" not in page.inner_text("body")
    assert page.pdf().count(b"/Type /Page\n") == 3


def test_a_page_that_leaves_essays_out_says_so(show, record, monkeypatch):
    monkeypatch.setattr(report, "MOST_ESSAYS", 2)
    page = show([record("a", 0.3), record("b", 0.4), record("c", 0.1)])
    assert page.locator("h3").all_inner_texts() == ["a", "c"]
    assert "2 documents with the weakest" in page.inner_text("body")


def test_a_notebook_gets_the_same_view(browser, tiny_nlp):
    page = browser.new_page(offline=True)
    page.set_content(spacy_argsuff.render(tiny_nlp(WEAK), ATTACK)._repr_html_())
    assert page.locator("h3").inner_text() == ATTACK
    assert page.locator(".verdict strong").inner_text() == "Rests on an example."
