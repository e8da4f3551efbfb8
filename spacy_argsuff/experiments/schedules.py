"""The paper's learning rate schedule for BART."""

import math
from collections.abc import Iterator
from itertools import count


def warmup_cosine(initial_rate: float, warmup_steps: int, total_steps: int) -> Iterator[float]:
    for step in count():
        if step < warmup_steps:
            yield initial_rate * step / warmup_steps
        else:
            progress = min(1, (step - warmup_steps) / max(1, total_steps - warmup_steps))
            yield initial_rate * (1 + math.cos(math.pi * progress)) / 2
