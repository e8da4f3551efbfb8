"""The `argsuff` command."""

import sys

import typer

from ..errors import ArgsuffError
from . import evaluate, experiment, own_data, project, score

app = typer.Typer(
    help="Tell whether an argument's premises are enough for its conclusion.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
app.command()(score.score)
for _command in (
    own_data.convert,
    own_data.tune,
    project.prepare,
    project.infill,
    evaluate.calibrate,
    evaluate.evaluate,
    project.bundle,
    project.ship,
):
    app.command(rich_help_panel="Training")(_command)
app.add_typer(experiment.app, name="experiment", rich_help_panel="Training")


def main() -> None:
    # A console with a legacy encoding must not crash on an emoji in an essay.
    sys.stdout.reconfigure(errors="replace")  # type: ignore[union-attr]
    try:
        app(prog_name="argsuff")
    except (ArgsuffError, OSError) as error:
        print(f"Error: {error}", file=sys.stderr)
        sys.exit(2)
