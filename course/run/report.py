"""What is learnt from running one cell."""

from dataclasses import dataclass, field
from typing import Any, Self

FIGURE_DIGEST = "application/vnd.course.figure"  # Among an output's data.


@dataclass
class Report:
    """The kernel's own account."""

    passed: bool = False  # Every statement ran, and none raised.
    ename: str = ""
    result: float | bool | None = None  # The last expression, if it is a number or a truth value.
    tampered: list[str] = field(default_factory=list)  # Parts of the checks that were replaced.
    replaced: list[str] = field(default_factory=list)  # Checks that a test got back in time.
    redefined: list[str] = field(default_factory=list)  # Teacher's data that a test got back.
    restored: list[str] = field(default_factory=list)  # The unit's files that were put back.
    obstacles: list[str] = field(default_factory=list)  # What works only on the student's machine.
    skipped: list[str] = field(default_factory=list)  # The same, where it cannot matter.
    out_of_memory: bool = False
    left_threads: bool = False

    @classmethod
    def from_kernel(cls, fields: dict[str, Any]) -> Self:
        """Raises TypeError on anything that an honest kernel would not send."""
        report = cls(**fields)
        if not isinstance(report.result, float | bool | None):
            raise TypeError(report.result)
        report.ename = _short(report.ename)
        for name in ("tampered", "replaced", "redefined", "restored", "obstacles", "skipped"):
            setattr(report, name, [_short(text) for text in getattr(report, name)[:10]])
        return report


@dataclass(frozen=True)
class Loss:
    """A cell that did not end by itself."""

    cause: str  # "timeout", "stalled", "died", "memory", "processes", "disk" or "abandoned".
    code: int | None = None  # The kernel's exit code, if it died.
    statements: int = 0  # How many had finished.


def _short(text: str) -> str:
    return "".join(filter(str.isprintable, text[:200]))
