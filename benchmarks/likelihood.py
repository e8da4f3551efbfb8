"""Does BART's likelihood of the stated conclusion add anything to the classifier's score?

python benchmarks/likelihood.py data/all/dev
"""

import time
from pathlib import Path

import numpy
import torch
import typer
from scipy.special import logit
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import GroupKFold, cross_val_predict

from spacy_argsuff.annotations.marks import CONCLUSION, PREMISE
from spacy_argsuff.corpora.passages import labelled_passages
from spacy_argsuff.corpora.reader import make_example
from spacy_argsuff.corpora.splits import docbin_paths, read_docs
from spacy_argsuff.models.adapter import find_adapter
from spacy_argsuff.pipeline.assembly import load_pipeline
from spacy_argsuff.pipeline.inputs import infill_source, infill_target


def log_likelihood(adapter, source: str, target: str) -> float:
    ids = [torch.tensor([adapter.tokenizer.encode(text).ids]) for text in (source, target)]
    with adapter.predicting() as module:
        return -float(module(input_ids=ids[0], labels=ids[1]).loss)


def main(data: Path, limit: int = 300) -> None:
    nlp = load_pipeline(None)
    generator, classifier = nlp.get_pipe("argsuff_conclusion"), nlp.get_pipe("argsuff_sufficiency")
    generator.ensure_weights()
    adapter = find_adapter(generator.model)
    for path in docbin_paths(data):
        passages = labelled_passages(read_docs(path, nlp.vocab))
        passages = [one for one in passages if one.texts(CONCLUSION) and one.texts(PREMISE)]
        passages = passages[:: len(passages) // limit + 1]
        docs = [make_example(nlp, one.to_doc(nlp), give_spans=True).predicted for one in passages]
        scores = logit([doc._.sufficiency for doc in classifier.pipe(docs)]).clip(-12, 12)
        started, gains = time.perf_counter(), []
        for doc in docs:
            [argument, *_] = classifier.read_arguments([doc])[0]
            source = infill_source(doc, argument, argument.conclusion, adapter.tokenizer)
            target = infill_target(doc, argument.conclusion)
            gains.append(log_likelihood(adapter, source, target) - log_likelihood(adapter, "<mask>.", target))
        seconds = (time.perf_counter() - started) / len(docs)
        labels, groups = [one.sufficient for one in passages], [one.group for one in passages]
        print(f"{path.stem}: {len(docs)} arguments, {seconds:.2f} s each for BART in fp32")
        for name, columns in {"classifier": [scores], "likelihood": [gains], "both": [scores, gains]}.items():
            held_out = cross_val_predict(
                LogisticRegression(),
                numpy.column_stack(columns),
                labels,
                groups=groups,
                cv=GroupKFold(5),
                method="decision_function",
            )
            print(f"  {name:12}AUC {roc_auc_score(labels, held_out):.3f}")


if __name__ == "__main__":
    typer.run(main)
