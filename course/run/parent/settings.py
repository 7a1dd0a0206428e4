"""What the host tells the parent, and the parent each process that it starts."""

import json
from dataclasses import asdict, dataclass
from enum import StrEnum, auto
from typing import Self

from course.run.confinement.paths import Readable


class Program(StrEnum):
    KERNEL = auto()
    JUDGE = auto()


@dataclass
class Settings:
    private: list[str]
    data: list[str]  # Folders that may be read.
    home: str
    layers: list[str]  # Of confinement, that work here.
    preload: list[str]
    fork: bool
    readable: Readable | None = None  # The parent works it out.

    def dumps(self) -> str:
        return json.dumps(asdict(self))

    @classmethod
    def loads(cls, text: str | bytes) -> Self:
        return cls(**json.loads(text))
