"""Tell whether an argument's premises are enough for its conclusion."""

from .annotations.extensions import Argument, register_extensions
from .errors import ArgsuffError
from .report.page import render

register_extensions()

__all__ = ["ArgsuffError", "Argument", "render"]
