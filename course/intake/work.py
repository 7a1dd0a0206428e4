"""Choose, among what a student handed in, the notebook to grade for each of a unit's masters."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path

from nbformat import NotebookNode

from course import cells
from course.errors import Unreadable
from course.intake.alongside import is_handed_out, note_other_files
from course.intake.contents import Contents, open_submission
from course.intake.files import ZIP_ERRORS, File
from course.intake.notebooks import read_notebook
from course.intake.recognise import Likeness, likeness
from course.master import Master
from course.notes import Note
from course.rebuild import rebuild
from course.rebuild.draft import listed
from course.unit import Unit


@dataclass(frozen=True)
class Work:
    notebooks: dict[str, NotebookNode]  # By Master.name. Cells only, without their outputs.
    notes: list[Note]


@dataclass(eq=False)
class _Copy:
    file: File
    notebook: NotebookNode
    master: Master
    likeness: Likeness

    @cached_property
    def answers(self) -> frozenset[tuple[str | None, str]]:
        return frozenset(
            (cells.grade_id(cell), cell.source.strip())
            for cell in rebuild(self.master, self.notebook).notebook.cells
            if cells.is_answer(cell) and cells.origin(cell) == "student"
        )

    @property
    def has_own_name(self) -> bool:
        return self.file.parts[-1] == f"{self.master.name}.ipynb"


def find_work(folder: Path, unit: Unit, other_units: Callable[[], Iterable[Unit]] = tuple) -> Work:
    """`other_units` is called only for a notebook that is not plainly this unit's."""
    others = cache(lambda: [other for other in other_units() if other.name != unit.name])
    with open_submission(folder) as contents:
        copies: list[_Copy] = []
        strangers = []
        for file, notebook in contents.notebooks:
            try:
                copies += _recognise(file, notebook, unit, others)
            except Unreadable as error:
                strangers.append(str(error))
        strangers += [
            f"{file.path} is {kind}, not a notebook"
            for file, kind in contents.others
            if kind and not is_handed_out(file, unit)
        ]
        notes: list[Note] = []
        chosen = {}
        for master in unit.masters:
            own = [copy for copy in copies if copy.master is master]
            if best := _choose(own, master, contents, notes):
                chosen[master.name] = best
        has_work = any(copy.answers for copy in chosen.values())
        if not chosen or (contents.faults and not has_work):
            raise Unreadable(_cause(contents, strangers))

        doubts = contents.faults + (
            [] if has_work and len(chosen) == len(unit.masters) else strangers
        )
        if doubts:
            notes.append(Note(f"Not graded: {listed(doubts)}.", needs_review=True))
        if absent := [f"{m.name}.ipynb" for m in unit.masters if m.name not in chosen]:
            notes.append(Note(f"{listed(absent)} was not handed in.", needs_review=True))
        notebooks = {name: copy.notebook for name, copy in chosen.items()}
        notes += note_other_files([file for file, _ in contents.others], unit, notebooks.values())
    return Work(notebooks, notes)


def _recognise(
    file: File, notebook: NotebookNode, unit: Unit, others: Callable[[], list[Unit]]
) -> list[_Copy]:
    copies = [_Copy(file, notebook, m, likeness(m, notebook)) for m in unit.masters]
    best = max(copies, key=lambda copy: (copy.likeness.score, copy.has_own_name))
    # One file may hold two of the unit's notebooks, pasted together.
    joined = [c for c in copies if c is not best and c.likeness.is_certain]
    if len(notebook.cells) < sum(len(c.master.released.cells) for c in [best, *joined]):
        joined = []
    if not best.likeness.is_certain:
        rivals = [(likeness(m, notebook), u.name) for u in others() for m in u.masters]
        rival, name = max(rivals, key=lambda pair: pair[0].score, default=(best.likeness, ""))
        if rival.is_plausible and rival.score > best.likeness.score:
            raise Unreadable(f"{file.path} is the notebook of {name}, not of {unit.name}")
    if not best.likeness.is_plausible:
        raise Unreadable(f"{file.path} is a notebook, but not that of {unit.name}")
    return [best, *joined]


def _choose(
    copies: list[_Copy], master: Master, contents: Contents, notes: list[Note]
) -> _Copy | None:
    if not any(copy.answers for copy in copies) and (saved := _checkpoint(master, contents)):
        text = f"Graded {saved.file.path}, Jupyter's backup: no other copy has work in it."
        notes.append(Note(text, needs_review=True))
        return saved
    if not copies:
        return None
    best = max(copies, key=_promise)
    rest = [copy for copy in copies if copy is not best]
    if differing := [copy.file.path for copy in rest if not copy.answers <= best.answers]:
        text = f"Graded {best.file.path}, but there are other answers in {listed(differing)}."
        notes.append(Note(text, needs_review=True))
    elif rest:
        paths = listed([copy.file.path for copy in rest])
        notes.append(Note(f"Graded {best.file.path}; there is no further work in {paths}."))
    if best.likeness.text < 0.4 and best.likeness.ids < 0.5:
        text = f"Took {best.file.path} for {master.name}.ipynb, though it has little of its text."
        notes.append(Note(text, needs_review=True))
    elif not rest and best.file.path != f"{master.name}.ipynb":
        notes.append(Note(f"Found {master.name}.ipynb as {best.file.path}."))
    return best


def _promise(copy: _Copy) -> tuple:
    return len(copy.answers), copy.has_own_name, -len(copy.file.parts)


def _checkpoint(master: Master, contents: Contents) -> _Copy | None:
    copies = []
    for file in contents.checkpoints:
        with suppress(Unreadable, *ZIP_ERRORS):
            if (notebook := read_notebook(file)) and (fit := likeness(master, notebook)).is_certain:
                copies.append(_Copy(file, notebook, master, fit))
    return max((copy for copy in copies if copy.answers), key=_promise, default=None)


def _cause(contents: Contents, strangers: list[str]) -> str:
    if causes := contents.faults + strangers:
        return "; ".join(causes[:3]) + "."
    if contents.others:
        return f"No notebook was handed in, only {listed([f.path for f, _ in contents.others])}."
    return "No notebook was handed in: the submission is empty."
