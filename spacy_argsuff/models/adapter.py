"""A pretrained backbone with a LoRA adapter, as a thinc shim.

The adapter's fp16 tensors are the whole state. The torch module that trains them and the int8 runtime
that serves them are both built from those tensors on first use.
"""

import hashlib
import json
import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy
import safetensors.numpy
import torch
from thinc.api import Model, Optimizer, Shim, get_torch_default_device, torch2xp

from ..errors import ArgsuffError
from . import bfloat16, process
from .backbones import FILES, Backbone, damaged
from .cache import built_folder
from .int8 import CONVERSION, open_int8, save_int8

if TYPE_CHECKING:
    from tokenizers import Tokenizer

Tensors = dict[str, numpy.ndarray]

PRECISIONS = ("auto", "fp32")

# Freeing a runtime joins its threads, which hangs in a forked child that does not have them.
_inherited_runtimes: list[Any] = []


@dataclass(frozen=True)
class Lora:
    """With rank 0 there is no adapter, and the backbone's own parameters are trained."""

    rank: int
    alpha: int
    dropout: float
    # Factors on the learning rate for the down and the up matrices. Unequal ones learn faster (LoRA+).
    rates: Sequence[float] = (1.0, 1.0)


class Adapter(Shim):
    """Subclasses say how their kind of backbone is loaded and run."""

    runtime_class: str

    def __init__(self, backbone: Backbone, lora: Lora) -> None:
        super().__init__(None)
        self.backbone = backbone
        self.lora = lora
        self.precision = "auto"
        self.device = get_torch_default_device()
        self._tensors: Tensors | None = None
        self._module: Any = None
        self._tokenizer: Tokenizer | None = None
        self._runtime: tuple[int, Any] | None = None
        self._trained_here = False
        self._awaits_step = False
        process.guard_forks()

    def load_backbone(self, folder: Path) -> Any:
        raise NotImplementedError

    def adapts(self, linear_name: str) -> bool:
        """Whether the linear layer with this name gets an adapter."""
        raise NotImplementedError

    @property
    def settings(self) -> dict[str, Any]:
        """What must be equal for trained tensors to mean the same here."""
        return {"rank": self.lora.rank, "alpha": self.lora.alpha}

    @property
    def tensors(self) -> Tensors:
        with process.exclusive():
            if self._tensors is None:
                self._tensors = {
                    name: parameter.detach().half().cpu().numpy()
                    for name, parameter in _trainable(self.module).items()
                }
            return self._tensors

    def set_tensors(self, tensors: Tensors | None) -> None:
        """Take trained tensors or, given `None`, start from an untrained adapter."""
        self._drop_runtime()
        self._tensors, self._module, self._trained_here = tensors, None, tensors is None

    @property
    def tokenizer(self) -> "Tokenizer":
        with process.exclusive():
            if self._tokenizer is None:
                from tokenizers import Tokenizer

                folder = self.backbone.locate()
                try:
                    self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
                except Exception as error:
                    raise damaged(folder, error) from error
                self._tokenizer.no_truncation()
                self._tokenizer.no_padding()
            return self._tokenizer

    @property
    def module(self) -> Any:
        with process.exclusive():
            if self._module is None:
                self._module = self._build_module(self._tensors).to(self.device)
                if self._uses_bfloat16:
                    bfloat16.prepare(self._module)
            return self._module

    @property
    def _uses_bfloat16(self) -> bool:
        return self.precision == "auto" and self.device.type == "cpu" and bfloat16.is_native()

    @property
    def uses_runtime(self) -> bool:
        # Between a backward pass and its step, a conversion would be stale before its second use.
        return self.precision == "auto" and self.device.type == "cpu" and not self._awaits_step

    @property
    def runtime(self) -> Any:
        with process.exclusive():
            if self._runtime is None or self._runtime[0] != os.getpid():
                self._drop_runtime()
                with built_folder(None if self._trained_here else self._cache_key(), self._convert) as folder:
                    self._runtime = os.getpid(), open_int8(self.runtime_class, folder)
            return self._runtime[1]

    @contextmanager
    def predicting(self) -> Iterator[Any]:
        """The torch module, set up for inference."""
        half: AbstractContextManager[Any] = nullcontext()
        if self.precision == "auto" and self.device.type == "cuda":
            half = torch.autocast("cuda", dtype=torch.float16)
        module = self.module.eval()
        with torch.no_grad(), half:
            yield module

    def start_update(self) -> Any:
        self._awaits_step = True
        return self.module.train()

    def finish_update(self, optimizer: Optimizer) -> None:
        if not self._awaits_step:
            return
        parameters = {name: p for name, p in _trainable(self.module).items() if p.grad is not None}
        if optimizer.grad_clip:
            torch.nn.utils.clip_grad_norm_(parameters.values(), optimizer.grad_clip)
        for name, parameter in parameters.items():
            values, gradient = torch2xp(parameter.data), torch2xp(parameter.grad)
            scale = self.lora.rates[name.endswith("lora_B")]
            weights, _ = optimizer((self.id, name), values, gradient, lr_scale=scale)  # type: ignore[arg-type]
            parameter.data = torch.as_tensor(weights, device=self.device)
            parameter.grad = None
        self._drop_runtime()
        self._tensors, self._trained_here, self._awaits_step = None, True, False

    def run_in_batches(
        self, sequences: Sequence[list[int]], run: Callable[[list[int]], Sequence[Any]], *, training: bool
    ) -> list[Any]:
        """Call `run` on the indices of sequences of like length, and return its results in input order."""
        on_cpu = self.device.type == "cpu"
        # Padding is wasted work on a CPU, and at inference it would let batch-mates move a score.
        most_pieces = (2048 if training else 0) if on_cpu else 16384
        # In bfloat16 each call costs more and each piece less, so fuller batches pay for their padding.
        shortest_share = (0.5 if self._uses_bfloat16 else 0.8) if on_cpu else 0.3
        batches: list[list[int]] = []
        for index in sorted(range(len(sequences)), key=lambda index: -len(sequences[index])):
            longest = len(sequences[batches[-1][0]]) if batches else 0
            alike = batches and len(sequences[index]) >= shortest_share * longest
            if alike and (len(batches[-1]) + 1) * longest <= most_pieces:
                batches[-1].append(index)
            else:
                batches.append([index])
        with torch.autocast("cpu", dtype=torch.bfloat16, enabled=self._uses_bfloat16):
            results = {
                index: result for batch in batches for index, result in zip(batch, run(batch), strict=True)
            }
        return [results[index] for index in range(len(sequences))]

    def pad(self, sequences: Sequence[list[int]], value: int) -> Any:
        rows = [torch.tensor(sequence) for sequence in sequences]
        return torch.nn.utils.rnn.pad_sequence(rows, batch_first=True, padding_value=value).to(self.device)

    def padded_inputs(self, sequences: Sequence[list[int]]) -> dict[str, Any]:
        return {
            "input_ids": self.pad(sequences, self.module.config.pad_token_id),
            "attention_mask": self.pad([[1] * len(sequence) for sequence in sequences], 0),
        }

    def to_bytes(self) -> bytes:
        return safetensors.numpy.save(self.tensors)

    def from_bytes(self, data: bytes) -> "Adapter":
        self.set_tensors(safetensors.numpy.load(data))
        return self

    def __getstate__(self) -> dict[str, Any]:
        tensors = self._tensors if self._module is None else self.tensors
        return {**vars(self), "_tensors": tensors, "_module": None, "_runtime": None, "_tokenizer": None}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        process.guard_forks()

    def _build_module(self, tensors: Tensors | None) -> Any:
        import peft

        folder = self.backbone.locate()
        try:
            with quiet_transformers():
                backbone = self.load_backbone(folder)
        except ArgsuffError:
            raise
        except Exception as error:
            raise damaged(folder, error) from error
        module = backbone
        if self.lora.rank:
            linears = [name for name, layer in backbone.named_modules() if isinstance(layer, torch.nn.Linear)]
            targets = [name for name in linears if self.adapts(name)]
            config = peft.LoraConfig(r=self.lora.rank, lora_alpha=self.lora.alpha, target_modules=targets)
            module = peft.get_peft_model(backbone, config)
        if tensors is not None:
            parameters = _trainable(module)
            if _shapes(parameters) != _shapes(tensors):
                raise ArgsuffError(
                    f"These weights were not trained on the backbone in {folder}. Use the backbone that "
                    "they were trained on, or train new weights for this one."
                )
            for name, parameter in parameters.items():
                parameter.data = torch.tensor(tensors[name], dtype=torch.float32)
        return module

    def _convert(self, folder: Path) -> None:
        # Building a module draws random numbers, which must not shift the caller's seeded sequence.
        with torch.random.fork_rng(devices=[]), torch.no_grad():
            module = self._build_module(self.tensors)
            save_int8(
                (module.merge_and_unload() if self.lora.rank else module).eval(), self.tokenizer, folder
            )

    def _cache_key(self) -> str:
        import ctranslate2

        folder = self.backbone.locate()
        files = [(folder / name).stat() for name in FILES]
        identity = [
            CONVERSION,
            ctranslate2.__version__,
            self.settings,
            [(file.st_size, file.st_mtime_ns) for file in files],
        ]
        return hashlib.sha256(json.dumps(identity).encode() + self.to_bytes()).hexdigest()[:32]

    def _drop_runtime(self) -> None:
        if self._runtime is not None and self._runtime[0] != os.getpid():
            _inherited_runtimes.append(self._runtime)
        self._runtime = None


def find_adapter(model: Model) -> Adapter | None:
    return next((shim for node in model.walk() for shim in node.shims if isinstance(shim, Adapter)), None)


def _trainable(module: Any) -> dict[str, Any]:
    """The adapter's parameters, under names that do not depend on how peft wraps a model."""
    return {
        name.removeprefix("base_model.model.").removesuffix(".default.weight"): parameter
        for name, parameter in module.named_parameters()
        if parameter.requires_grad
    }


def _shapes(tensors: dict[str, Any]) -> dict[str, tuple[int, ...]]:
    return {name: tuple(tensor.shape) for name, tensor in tensors.items()}


@contextmanager
def quiet_transformers() -> Iterator[None]:
    """Loading only some layers is on purpose, so the report on the unused ones is noise."""
    from transformers.utils import logging

    verbosity, had_bars = logging.get_verbosity(), logging.is_progress_bar_enabled()
    logging.set_verbosity_error()
    logging.disable_progress_bar()
    try:
        yield
    finally:
        logging.set_verbosity(verbosity)
        if had_bars:
            logging.enable_progress_bar()
