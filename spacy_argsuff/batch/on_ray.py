"""Score texts on Ray Data, with one pipeline for each worker."""

import json
import logging
import os
import secrets
import site
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from dataclasses import replace
from pathlib import Path
from typing import Any
from unittest.mock import patch

import torch

from ..errors import ArgsuffError
from ..report.records import Record
from .scoring import PipelineChoice, Scorer

_TEXTS_PER_TASK = 8


class RayScorer(Scorer):
    # Ray Data starts its workers anew for each dataset, so each should be many minutes of work.
    characters_at_once = 200_000_000

    def score(self, texts: list[str]) -> Iterator[Record]:
        if not texts:
            return
        import ray

        on_gpu = self.choice.gpu_id >= 0
        choice = replace(self.choice, gpu_id=0) if on_gpu else self.choice
        if choice.model and Path(choice.model).exists():
            choice = replace(choice, model=str(Path(choice.model).resolve()))
        tasks = [
            {"texts": json.dumps(texts[start : start + _TEXTS_PER_TASK])}
            for start in range(0, len(texts), _TEXTS_PER_TASK)
        ]
        workers = max(1, min(len(tasks), int(ray.cluster_resources().get("GPU" if on_gpu else "CPU", 1))))
        results = ray.data.from_items(tasks, override_num_blocks=len(tasks)).map(
            _Worker,
            fn_constructor_args=(choice, self.fingerprint),
            compute=ray.data.ActorPoolStrategy(size=workers),
            num_cpus=1,
            num_gpus=int(on_gpu),
        )
        try:
            for result in results.iter_batches(batch_size=1, prefetch_batches=0):
                yield from json.loads(result["findings"][0])
        except ray.exceptions.RayError as error:
            raise ArgsuffError(f"A Ray worker failed. Run the command again to resume.\n{error}") from error


class _Worker:
    def __init__(self, choice: PipelineChoice, fingerprint: str) -> None:
        torch.set_num_threads(1)
        self.scorer = Scorer(choice)
        if self.scorer.fingerprint != fingerprint:
            raise ArgsuffError("This worker has another pipeline. Install the same versions on every node.")

    def __call__(self, task: dict[str, Any]) -> dict[str, Any]:
        return {"findings": json.dumps(list(self.scorer.score(json.loads(task["texts"]))))}


@contextmanager
def connected(address: str | None) -> Iterator[None]:
    """Join the cluster at `address`, or start a Ray that talks to this machine alone."""
    settings = {"RAY_USAGE_STATS_ENABLED": "0", "RAY_BACKEND_LOG_LEVEL": "fatal"}
    if address is None:
        # Despite its name, this keeps Ray on the loopback address on every system.
        settings["RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER"] = "0"
        # A token for this run alone. Ray would otherwise keep one in a home folder that its workers lack.
        settings |= {"RAY_AUTH_MODE": "token", "RAY_AUTH_TOKEN": secrets.token_hex(32)}
    with patch.dict(os.environ, settings), tempfile.TemporaryDirectory() as home:
        try:
            import ray.data
        except ImportError as error:
            raise ArgsuffError('--ray needs the ray extra. In a clone, run: pip install ".[ray]"') from error
        options: dict[str, Any] = {"logging_level": logging.ERROR, "log_to_driver": False}
        with redirect_stdout(sys.stderr):
            if address is None:
                _start_locally(Path(home), options)
            else:
                try:
                    ray.init(address, **options)
                except (ConnectionError, ValueError) as error:
                    raise ArgsuffError(f"No Ray cluster answers at {address!r}: {error}") from error
        logging.getLogger("ray.data").setLevel(logging.ERROR)
        context = ray.data.DataContext.get_current()
        context.execution_options.preserve_order = True
        context.enable_progress_bars = context.print_on_execution_start = False
        try:
            yield
        finally:
            ray.shutdown()


def _start_locally(home: Path, options: dict[str, Any]) -> None:
    import ray

    # Unless it finds this file, Ray asks cloud metadata servers where it runs, even with statistics off.
    (home / "ray_bootstrap_config.yaml").write_text("{}")
    real_home = dict.fromkeys(("HOME", "USERPROFILE"), str(Path.home()))
    user_base = {"PYTHONUSERBASE": site.getuserbase()}
    with patch.dict(os.environ, dict.fromkeys(real_home, str(home)) | user_base):
        ray.init("local", include_dashboard=False, runtime_env={"env_vars": real_home}, **options)
