"""Run the docs' examples. A comment `# -> text` says what its line prints."""

import re
import shlex
import shutil

import pytest
from typer.testing import CliRunner

from spacy_argsuff.cli import app
from tiny import ROOT

PAGES = {
    path: path.read_text(encoding="utf-8") for path in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
}
SCRIPTS = {
    path.name: "\n".join(blocks)
    for path, text in PAGES.items()
    if (blocks := re.findall(r"```python\n(.*?)```", text, re.DOTALL))
}
COMMANDS = sorted(
    {command for text in PAGES.values() for command in re.findall(r"argsuff (score examples[^#\n`]*)", text)}
)


@pytest.fixture(autouse=True)
def folder_with_examples(tmp_path, monkeypatch):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("page", SCRIPTS)
def test_python_examples_print_what_they_say(page, capsys):
    exec(SCRIPTS[page], {})
    promised = re.findall(r"# -> (.*)", SCRIPTS[page])
    assert promised
    assert capsys.readouterr().out.splitlines() == promised


@pytest.mark.parametrize("command", COMMANDS)
def test_commands_succeed(command):
    done = CliRunner().invoke(app, shlex.split(command), catch_exceptions=False)
    assert done.exit_code == 0
    assert "argument" in done.stdout


@pytest.mark.parametrize("page", PAGES, ids=lambda path: path.name)
def test_links_lead_somewhere(page):
    links = re.findall(r"\]\((?!http)([^)#]+)", PAGES[page])
    assert [link for link in links if not (page.parent / link).exists()] == []
