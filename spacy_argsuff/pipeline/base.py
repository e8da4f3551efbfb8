"""What the three components share: lazy default weights, the training step and serialisation."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

import srsly
from spacy.language import Language
from spacy.pipeline import TrainablePipe
from spacy.tokens import Doc
from spacy.training import Example, validate_examples, validate_get_examples
from spacy.vocab import Vocab
from thinc.api import Model, Optimizer, set_dropout_rate

from ..errors import ArgsuffError
from ..models import process
from ..models.adapter import PRECISIONS, find_adapter
from ..models.backbones import BUNDLE_FOLDER
from ..models.weights import dump_weights, load_weights

SHIPPED_WEIGHTS = Path(__file__).parent.parent / "weights"
# Each set of shipped weights, and its folder under `SHIPPED_WEIGHTS`.
WEIGHT_SETS = {"default": ".", "open": "open"}

# Inputs that a model is given at once, which bounds the memory that their vectors take.
_INPUTS_AT_ONCE = 128


class ArgsuffPipe(TrainablePipe):
    """A subclass turns gold examples into `(input, target)` lessons, and says how far off its outputs are."""

    task: str
    # Saved with newly trained weights, so that a later release decodes them as this one does.
    trained_decoding: dict[str, float] = {}

    def __init__(
        self,
        vocab: Vocab,
        model: Model,
        name: str,
        *,
        spans_key: str,
        precision: str,
        weights: str,
        scorer: Callable | None,
    ) -> None:
        if precision not in PRECISIONS:
            raise ArgsuffError(f"`precision` is {precision!r}. Use one of: {', '.join(PRECISIONS)}.")
        if weights not in WEIGHT_SETS:
            raise ArgsuffError(f"`weights` is {weights!r}. Use one of: {', '.join(WEIGHT_SETS)}.")
        super().__init__(vocab, model, name)
        self.weights = weights
        self.spans_key = spans_key
        self.scorer = scorer
        self.decoding: dict[str, float] = {}
        self.has_weights = False
        self.is_training = False
        if adapter := find_adapter(model):
            adapter.precision = precision

    def has_gold(self, example: Example) -> bool:
        raise NotImplementedError

    def learn(self, examples: list[Example]) -> float:
        """Backpropagate from the examples that have gold data, and return the loss."""
        raise NotImplementedError

    @property
    def trained_settings(self) -> dict[str, Any]:
        """The settings that weights are trained for, and cannot be used without."""
        return {"task": self.task}

    @property
    def parts(self) -> list["ArgsuffPipe"]:
        """This component and any that it runs itself. Each is saved as one weights file."""
        return [self]

    @property
    def weights_name(self) -> str:
        return f"{self.task}.safetensors"

    @property
    def scorer_settings(self) -> dict[str, Any]:
        return {"spans_key": self.spans_key}

    def score(self, examples: Iterable[Example], **kwargs: Any) -> dict[str, Any]:
        return self.scorer(examples, **self.scorer_settings | kwargs) if self.scorer else {}

    def ensure_weights(self) -> None:
        with process.exclusive():
            if not self.has_weights:
                self._read_weights(SHIPPED_WEIGHTS / WEIGHT_SETS[self.weights])

    def run_model(self, inputs: list[Any]) -> Iterator[Any]:
        for start in range(0, len(inputs), _INPUTS_AT_ONCE):
            yield from self.model.predict(inputs[start : start + _INPUTS_AT_ONCE])

    def initialize(
        self,
        get_examples: Callable[[], Iterable[Example]],
        *,
        nlp: Language | None = None,
        from_shipped: bool = False,
        from_pipeline: str | None = None,
    ) -> None:
        """Start an untrained model, the shipped one or a saved pipeline's. With no gold data, do nothing."""
        validate_get_examples(get_examples, f"{type(self).__name__}.initialize")
        if not any(self.has_gold(example) for example in get_examples()):
            return
        if from_pipeline is not None:
            self._read_weights(Path(from_pipeline) / self.name)
        elif from_shipped:
            self._read_weights(SHIPPED_WEIGHTS / WEIGHT_SETS[self.weights])
        else:
            self.start_untrained(get_examples())
        self.decoding = self.trained_decoding
        self.has_weights = self.is_training = True

    def start_untrained(self, examples: Iterable[Example]) -> None:
        self.model.initialize(X=[Doc(self.vocab, words=["A", "sample"])])

    def update(
        self,
        examples: Iterable[Example],
        *,
        drop: float = 0.0,
        sgd: Optimizer | None = None,
        losses: dict[str, float] | None = None,
    ) -> dict[str, float]:
        losses = {} if losses is None else losses
        losses.setdefault(self.name, 0.0)
        examples = list(examples)
        validate_examples(examples, f"{type(self).__name__}.update")
        if examples := [example for example in examples if self.has_gold(example)]:
            self.ensure_weights()
            self.is_training = True
            set_dropout_rate(self.model, drop)
            losses[self.name] += self.learn(examples)
            if sgd:
                self.finish_update(sgd)
        return losses

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        return srsly.msgpack_dumps({part.weights_name: part.dump() for part in self.parts})

    def from_bytes(self, bytes_data: bytes, *, exclude: Iterable[str] = ()) -> "ArgsuffPipe":
        files = srsly.msgpack_loads(bytes_data)
        for part in self.parts:
            if part is self or part.weights_name in files:
                part._load(files.get(part.weights_name, b""), f"The data for {self.name!r}")
        return self

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        folder = Path(path)
        folder.mkdir(parents=True, exist_ok=True)
        for part in self.parts:
            (folder / part.weights_name).write_bytes(part.dump())

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> "ArgsuffPipe":
        folder = Path(path).absolute()
        for part in self.parts:
            if part is self or (folder / part.weights_name).exists():
                part._read_weights(folder)
            if adapter := find_adapter(part.model):
                adapter.backbone = replace(adapter.backbone, bundle=folder.parent / BUNDLE_FOLDER)
        return self

    def dump(self) -> bytes:
        self.ensure_weights()
        return dump_weights(self.model, self.trained_settings, self.decoding)

    def _read_weights(self, folder: Path) -> None:
        path = folder / self.weights_name
        if not path.is_file():
            raise ArgsuffError(f"{path} is missing. Reinstall the package or copy the pipeline again.")
        self._load(path.read_bytes(), str(path))

    def _load(self, data: bytes, origin: str) -> None:
        self.decoding = load_weights(self.model, self.trained_settings, data, origin)
        self.has_weights, self.is_training = True, False
