import json
import os
import subprocess
import sys
from dataclasses import asdict

from spacy.tokens import Span

from spacy_argsuff.annotations.results import read_arguments


def python(*arguments, env=None, check=True, **options):
    """Run Python in a new process."""
    command = [sys.executable, *map(str, arguments)]
    done = subprocess.run(
        command, env=os.environ | (env or {}), capture_output=True, text=True, timeout=600, **options
    )
    assert not check or done.returncode == 0, done.stdout + done.stderr
    return done


def results(doc):
    """Everything that the components stored, as JSON would carry it."""
    return json.loads(json.dumps([asdict(argument) for argument in read_arguments(doc)]))


def marked(nlp, text, *spans, key="argsuff"):
    """A Doc with a user's own spans, each given as (quote, label)."""
    doc = nlp.make_doc(text)
    found = [
        doc.char_span(text.index(quote), text.index(quote) + len(quote), label) for quote, label in spans
    ]
    assert all(isinstance(span, Span) for span in found)
    doc.spans[key] = found
    return doc
