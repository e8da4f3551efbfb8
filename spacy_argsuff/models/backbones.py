"""Find a pretrained backbone's files: in a folder, in the Hugging Face cache, or on the hub."""

import os
import shutil
from dataclasses import dataclass
from pathlib import Path

from ..errors import ArgsuffError

FOLDER_VARIABLE = "ARGSUFF_BACKBONES"
BUNDLE_FOLDER = "backbones"
FILES = ("config.json", "tokenizer.json", "model.safetensors")
PINNED_REVISIONS = {
    "FacebookAI/roberta-base": "e2da8e2f811d1448a5b465c236feacd80ffbac7b",
    "facebook/bart-base": "aadd2ab0ae0c8268c7c9693540e9904811f36177",
}


@dataclass(frozen=True)
class Backbone:
    """A hub name or a folder. `bundle` is where a saved pipeline keeps its own copies."""

    name: str
    revision: str | None = None
    bundle: Path | None = None

    @property
    def short_name(self) -> str:
        return Path(self.name).name

    def locate(self) -> Path:
        """The folder that holds `FILES`. The network is used only when no local copy exists."""
        if self.bundle and (self.bundle / self.short_name).is_dir():
            return _complete(self.bundle / self.short_name)
        if Path(self.name).is_dir() or Path(self.name).is_absolute():
            return _complete(Path(self.name))
        if root := os.environ.get(FOLDER_VARIABLE):
            return _complete(Path(root).expanduser() / self.short_name)
        return self._from_hub()

    def copy_to(self, bundle: Path) -> None:
        source, target = self.locate(), bundle / self.short_name
        if source.resolve() != target.resolve():
            target.mkdir(parents=True, exist_ok=True)
            for name in FILES:
                shutil.copyfile(source / name, target / name)

    def _from_hub(self) -> Path:
        from huggingface_hub import hf_hub_download, try_to_load_from_cache

        revision = self.revision or PINNED_REVISIONS.get(self.name)
        try:
            paths = [
                try_to_load_from_cache(self.name, name, revision=revision)
                or hf_hub_download(self.name, name, revision=revision)
                for name in FILES
            ]
            return _complete(Path(str(paths[0])).parent)
        except Exception as error:
            raise ArgsuffError(
                f"The backbone {self.name!r} is not on this machine and could not be downloaded "
                f"({type(error).__name__}). Check the name and connect to huggingface.co once. Or put its "
                f"{', '.join(FILES)} in a folder DIR/{self.short_name} and set {FOLDER_VARIABLE}=DIR."
            ) from error


def damaged(folder: Path, error: Exception) -> ArgsuffError:
    return ArgsuffError(
        f"The backbone in {folder} cannot be read ({error}). Delete that copy and download it again."
    )


def _complete(folder: Path) -> Path:
    if missing := [name for name in FILES if not (folder / name).is_file()]:
        raise ArgsuffError(
            f"The backbone folder {folder} lacks {', '.join(missing)}. Copy them from the model's page on "
            f"huggingface.co, or correct the `backbone` setting or {FOLDER_VARIABLE}."
        )
    return folder
