"""What the commands print. Students' text is never read as markup or terminal codes."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from datetime import tzinfo
from functools import cache

import typer
from rich import box
from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeElapsedColumn
from rich.table import Table
from rich.text import Text

from course.base.dates import local_time
from course.base.notes import Note, Phrase, listed
from course.base.numbers import rounded
from course.base.progress import OnProgress
from course.export.moodle.preview import Preview
from course.marks.result.final import Final
from course.marks.result.unit_result import AWAITS_MARKING, UnitResult
from course.marks.store.log import Entry
from course.pages.copies import Copy

_out = Console(markup=False, highlight=False, emoji=False)
_err = Console(markup=False, highlight=False, emoji=False, stderr=True)


def say(message: Phrase) -> None:
    _out.print(_printable(message), soft_wrap=True)


def warn(message: Phrase) -> None:
    _err.print(f"Warning: {_printable(message)}", style="yellow", soft_wrap=True)


def fail(message: Phrase) -> None:
    _err.print(f"Error: {_printable(message)}", style="red", soft_wrap=True)


def ask(question: str, by_default: str | None = None) -> str:
    return typer.prompt(_printable(question), by_default, show_default=False).strip()


def confirms(question: str, by_default: bool = False) -> bool:
    """With nobody to ask, it is a no."""
    try:
        return typer.confirm(_printable(question), by_default)
    except (typer.Abort, OSError):
        return False


class Stages(ExitStack):
    """A progress bar for each stage of some work, one at a time."""

    def begin(self, stage: Note) -> OnProgress:
        self.close()
        return self.enter_context(progress_bar(_printable(stage)))


@contextmanager
def progress_bar(label: str) -> Iterator[OnProgress]:
    columns = TextColumn("{task.description}", markup=False), BarColumn(), MofNCompleteColumn()
    progress = Progress(*columns, TimeElapsedColumn(), console=_err)
    task = progress.add_task(label, total=None)
    with ExitStack() as stack:
        show = cache(lambda: stack.enter_context(progress))  # Not for input that is refused.
        yield lambda done, total: show().update(task, completed=done, total=total)


def show_marks(rows: list[UnitResult]) -> None:
    table = _table("Student", "Automatic", "Total", "Status")
    for row in rows:
        automatic, total = _out_of(row.auto_score, row.auto_max), _out_of(row.score, row.max_score)
        table.add_row(_printable(row.student), automatic, total, row.status)
    _out.print(table)


def show_automatic_marks_by_unit(rows: list[UnitResult]) -> None:
    table = _table("Automatic marks", *dict.fromkeys(row.student for row in rows))
    for unit in dict.fromkeys(row.unit for row in rows):
        table.add_row(unit, *(_out_of(r.auto_score, r.auto_max) for r in rows if r.unit == unit))
    _out.print(table)


def show_attention(rows: list[UnitResult], copies: list[Copy]) -> None:
    """Written answers are everyone's case, so they take one row and bury no other."""
    table = _table("Needs your attention", "Status", "Why")
    alike: dict[tuple[str, str], list[str]] = defaultdict(list)
    for row in sorted(rows, key=lambda row: row.status != "unreadable"):
        if row.needs_checking or row.is_late or row.status in ("unreadable", "missing"):
            reasons = "\n".join(_printable(str(reason)) for reason in row.reasons)
            alike[row.status, reasons].append(_printable(row.student))
    for (status, reasons), students in alike.items():
        table.add_row("\n".join(students), status, reasons)
    for copy in copies:
        why = dict.fromkeys(str(evidence.note) for evidence in copy.evidence[:3])
        table.add_row("\n".join(map(_printable, copy.students)), "possible copy", "\n".join(why))
    if waiting := sum(bool(row.to_mark) for row in rows):
        table.add_row(f"{waiting} of {len(rows)} students", "needs_review", str(AWAITS_MARKING))
    if table.row_count:
        _out.print(table)
    else:
        say("Nobody needs your attention.")
    if copies:
        say("A possible copy changes no mark. `course copies` shows the evidence.")
    if repaired := sum(row.is_repaired for row in rows):
        say(f"Safely repaired: {repaired}. The class report and `course export` say how.")


def show_why_provisional(final: Final) -> None:
    """Missing work that is no final 0 yet, which no other list shows."""
    waiting: dict[tuple[str, str], list[Phrase]] = defaultdict(list)
    for row in final.rows:
        for name, part in row.parts.items():
            if part.provisional and part.mark is None and part.notes and final.weights[name]:
                waiting[name, str(part.notes[-1])].append(row.person.id)
    for (name, why), students in waiting.items():
        warn(f"{name} is provisional for {listed(students)}. {why}")


def show_moved(moved: list[Note], heading: str = "Marks that have moved, out of 10:") -> None:
    if moved:
        say(heading)
    for note in moved:
        say(f"  {note}")


def show_preview(preview: Preview) -> None:
    show_moved(preview.moved)
    maximum = preview.assignment.maximum
    say(preview.heading)
    table = _table("Student", "In Moodle", "To send", "What changes", "Somebody else's")
    for one in preview.parcels:
        grades = _out_of(one.held.grade, maximum), _out_of(one.back.grade, maximum)
        what = (listed(list(map(Note, codes))) for codes in (one.changes, one.not_ours))
        table.add_row(_printable(one.student), *grades, *what)
    if preview.parcels:
        _out.print(table)
    for note in preview.remarks:
        warn(note)


def show_copies(copies: list[Copy]) -> None:
    for copy in copies:
        heading = "Confirmed copy" if copy.verdict else "Evidence"
        table = _table(heading, *map(_printable, [*copy.students, "Your solution"][:2]))
        for evidence in copy.evidence:
            sides = [
                Text("\n".join(map(_printable, side[:1500].splitlines())))
                for side in (evidence.left, evidence.right)
            ]
            for side in sides:
                side.highlight_words(evidence.shared, "reverse")
            table.add_row(f"{evidence.cell}\n{evidence.note}".strip(), *sides)
            table.add_row()
        _out.print(table)
    confirmed = sum(bool(copy.verdict) for copy in copies)
    counts = f"Possible copies: {len(copies) - confirmed}. Confirmed: {confirmed}."
    say(f"{counts} None changes a mark: that is for you to decide.")


def show_log(entries: list[Entry], zone: tzinfo) -> None:
    for entry in entries:
        parts = [f"{local_time(entry.time, zone):%Y-%m-%d %H:%M}", entry.unit, entry.student]
        if entry.before != entry.after:
            marks = ("-" if mark is None else f"{mark:g}" for mark in (entry.before, entry.after))
            parts.append(" → ".join(marks))
        parts += [" ".join(map(str, entry.why)), entry.author and f"({entry.author})"]
        say("  ".join(filter(None, parts)))


def count_statuses(rows: list[UnitResult]) -> str:
    counts = Counter(row.status for row in rows)
    return ", ".join(f"{count} {status}" for status, count in counts.items())


def _table(*headers: str) -> Table:
    table = Table(box=box.SIMPLE_HEAD, pad_edge=False, collapse_padding=True)
    for header in headers:
        table.add_column(header, overflow="fold")
    return table


def _out_of(score: float | None, maximum: float) -> str:
    return "-" if score is None else f"{rounded(score):g} / {maximum:g}"


def _printable(text: Phrase) -> str:
    return "".join(char if char.isprintable() else " " for char in str(text))
