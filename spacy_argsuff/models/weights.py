"""The weights file: one safetensors file for a model, with its format, settings and checksum."""

import hashlib
import json
from typing import Any

import numpy
import safetensors.numpy
from thinc.api import Model, to_numpy

from ..errors import ArgsuffError
from .adapter import Tensors, find_adapter

FORMAT = 2

_ADAPTER = "adapter."


def dump_weights(model: Model, settings: dict[str, Any], decoding: dict[str, float]) -> bytes:
    """Loading insists on the component's `settings`, and hands back how to decode the model's outputs."""
    tensors: Tensors = {}
    if adapter := find_adapter(model):
        tensors |= {_ADAPTER + name: tensor for name, tensor in adapter.tensors.items()}
    else:
        tensors["encoder"] = numpy.frombuffer(model.get_ref("encoder").to_bytes(), dtype="uint8")
    if "head" in model.ref_names:
        head = model.get_ref("head")
        tensors |= {f"head.{name}": to_numpy(head.get_param(name)) for name in head.param_names}
    header = {"format": FORMAT, "settings": _settings(model, settings), "decoding": decoding}
    tensors["header"] = numpy.frombuffer(json.dumps(header).encode(), dtype="uint8")
    tensors["sha256"] = numpy.frombuffer(_digest(tensors), dtype="uint8")
    return safetensors.numpy.save(tensors)


def load_weights(model: Model, settings: dict[str, Any], data: bytes, origin: str) -> dict[str, float]:
    tensors = _verified(data, origin)
    header = json.loads(tensors["header"].tobytes())
    if header["format"] > FORMAT:
        raise ArgsuffError(
            f"{origin} has format {header['format']}, and this release reads up to {FORMAT}. "
            "Upgrade spacy-argsuff."
        )
    trained, wanted = header["settings"], _settings(model, settings)
    if differing := [key for key in trained | wanted if trained.get(key) != wanted.get(key)]:
        raise ArgsuffError(
            f"{origin} was trained with {_show(trained, differing)}, but the component is set to "
            f"{_show(wanted, differing)}. Change the setting back, or train for it with `spacy train`."
        )
    if adapter := find_adapter(model):
        own = {name: tensor for name, tensor in tensors.items() if name.startswith(_ADAPTER)}
        adapter.set_tensors({name.removeprefix(_ADAPTER): tensor for name, tensor in own.items()})
    else:
        model.get_ref("encoder").from_bytes(tensors["encoder"].tobytes())
    if "head" in model.ref_names:
        head = model.get_ref("head")
        head.set_dim("nI", tensors["head.W"].shape[1], force=True)
        for name in head.param_names:
            values: Any = tensors[f"head.{name}"].copy()
            head.set_param(name, model.ops.asarray_f(values))
    # Format 1 has none, which decodes as its release did.
    return header.get("decoding", {})


def _settings(model: Model, settings: dict[str, Any]) -> dict[str, Any]:
    adapter = find_adapter(model)
    return settings | ({"encoder": "adapter", **adapter.settings} if adapter else {"encoder": "other"})


def _show(settings: dict[str, Any], keys: list[str]) -> str:
    return ", ".join(f"{key} = {settings[key]!r}" for key in keys if key in settings)


def _digest(tensors: Tensors) -> bytes:
    digest = hashlib.sha256()
    for name in sorted(tensors):
        digest.update(name.encode() + tensors[name].tobytes())
    return digest.digest()


def _verified(data: bytes, origin: str) -> Tensors:
    try:
        tensors = safetensors.numpy.load(data)
        if tensors.pop("sha256").tobytes() == _digest(tensors):
            return tensors
    except (safetensors.SafetensorError, KeyError):
        pass
    raise ArgsuffError(
        f"{origin} is damaged. Reinstall the package that it came with, or copy or train the pipeline again."
    )
