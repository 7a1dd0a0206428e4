"""Lets `multiprocessing` work without /dev/shm, where other programs keep their memory too."""

import ctypes
import mmap
import multiprocessing
from multiprocessing import heap, synchronize
from types import SimpleNamespace
from typing import Any


def share_memory_anonymously() -> None:
    """Put its locks in memory that only forked children inherit, and its arrays in files."""
    real, libc, pages = vars(synchronize)["_multiprocessing"].SemLock, ctypes.CDLL(None), []

    def lock(kind: int, value: int, most: int, name: str, unlink: bool) -> Any:
        pages.append(page := mmap.mmap(-1, mmap.PAGESIZE))
        address = ctypes.addressof(ctypes.c_char.from_buffer(page))
        libc.sem_init(ctypes.c_void_p(address), 1, value)
        return real._rebuild(address, kind, most, None)

    vars(synchronize)["_multiprocessing"] = SimpleNamespace(SemLock=lock)
    heap.Arena._dir_candidates = []  # type: ignore[attr-defined]
    multiprocessing.context._default_context._default_context = multiprocessing.get_context("fork")  # type: ignore[attr-defined]
