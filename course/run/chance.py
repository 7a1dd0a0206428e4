"""Makes unseeded draws repeat, so that the same work gets the same mark on every run."""

import os
import pickle
import random
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np

_ENTROPY = random.Random()
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_ENTROPY.seed)


def seed_all(seed: int) -> None:
    random.seed(seed)  # Keras takes its seeds from here.
    np.random.seed(seed)
    _ENTROPY.seed(seed + 1)
    vars(np.random.bit_generator)["randbits"] = _ENTROPY.getrandbits  # For `default_rng()`.


@contextmanager
def own_entropy(label: str) -> Iterator[None]:
    """Meanwhile, new generators are seeded from the label alone, and leave no trace after."""
    before = _ENTROPY.getstate()
    _ENTROPY.seed(label)
    try:
        yield
    finally:
        _ENTROPY.setstate(before)


def state() -> bytes:
    """That of the global generators."""
    return pickle.dumps([random.getstate(), np.random.get_state()])
