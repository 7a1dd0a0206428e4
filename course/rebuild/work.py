"""Choose, among what a student handed in, the notebook to grade for each of a unit's masters."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path

from nbformat import NotebookNode

from course.base.errors import Unreadable
from course.base.notes import Note
from course.intake.alongside import is_handed_out, own_files
from course.intake.contents import Contents, open_submission
from course.intake.files import ZIP_ERRORS, File
from course.intake.notebooks import read_notebook
from course.intake.recognise import Likeness, likeness
from course.notebook import cells
from course.notebook.master import Master
from course.notebook.unit import Unit
from course.rebuild.notebook import rebuild


@dataclass(frozen=True)
class Work:
    notebooks: dict[str, NotebookNode]  # By Master.name. Cells only, without their outputs.
    notes: list[Note]
    files: dict[str, bytes]  # Their own, by path from the notebook's folder.
    file_names: list[str]  # Of the notebooks.


@dataclass(eq=False)
class _Copy:
    file: File
    notebook: NotebookNode
    master: Master
    likeness: Likeness

    @cached_property
    def written(self) -> list[NotebookNode]:
        rebuilt = rebuild(self.master, self.notebook).notebook
        return [cell for cell in rebuilt.cells if cells.origin(cell) == "student"]

    @property
    def answers(self) -> set[tuple[str | None, str]]:
        answers = filter(cells.is_for_students, self.written)
        return {(cells.grade_id(cell), cell.source.strip()) for cell in answers}

    @property
    def has_own_name(self) -> bool:
        return self.file.parts[-1] == f"{self.master.name}.ipynb"


def find_work(folder: Path, unit: Unit, other_units: Callable[[], Iterable[Unit]] = tuple) -> Work:
    """`other_units` is called only for a notebook that is not plainly this unit's."""
    unit = unit.first_sitting
    others = cache(lambda: [other for other in other_units() if other.name != unit.name])
    notes: list[Note] = []
    with open_submission(folder) as contents:
        copies, strangers = _sift(contents, unit, others)
        chosen = [c for m in unit.masters if (c := _choose(copies, m, contents, notes))]
        notebooks = {copy.master.name: copy.notebook for copy in chosen}
        absent = [f"{m.name}.ipynb" for m in unit.masters if m.name not in notebooks]
        # Beside an untouched copy, whatever could not be graded is probably the real work.
        is_idle = bool(contents.faults or strangers) and not any(c.answers for c in chosen)
        if not chosen or (contents.faults and is_idle):
            raise _unreadable(contents, strangers)
        if absent:
            notes.append(Note("notebooks_absent", files=absent, review=True))
        if doubts := contents.faults + (strangers if is_idle or absent else []):
            notes.append(Note("files_not_graded", causes=doubts[:3], review=True))
        sent = [file for file, _ in contents.others] + contents.archives
        files, remarks = own_files(sent, [c.file for c in chosen], unit, notebooks.values())
    return Work(notebooks, notes + remarks, files, [copy.file.path for copy in chosen])


def _sift(
    contents: Contents, unit: Unit, others: Callable[[], list[Unit]]
) -> tuple[list[_Copy], list[Note]]:
    """The copies of the unit's notebooks, and what each thing that might have been one is."""
    copies, strangers = [], []
    for file, notebook in contents.notebooks:
        try:
            copies += _recognise(file, notebook, unit, others)
        except Unreadable as error:
            strangers.append(error.note)
    for file, kind in contents.others:
        if kind and not is_handed_out(file, unit):
            strangers.append(Note("other_format", file=file.path, kind=kind))
    return copies, strangers


def _recognise(
    file: File, notebook: NotebookNode, unit: Unit, others: Callable[[], list[Unit]]
) -> list[_Copy]:
    if not any(cell.source.strip() for cell in notebook.cells):
        raise Unreadable("empty_cells", file=file.path)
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
            raise Unreadable("other_unit", file=file.path, other=name, unit=unit.name)
    if not (best.likeness.is_plausible or (best.has_own_name and best.likeness.ids >= 0.5)):
        raise Unreadable("other_notebook", file=file.path, unit=unit.name)
    return [best, *joined]


def _choose(
    found: list[_Copy], master: Master, contents: Contents, notes: list[Note]
) -> _Copy | None:
    copies = [copy for copy in found if copy.master is master]
    needs_backup = contents.checkpoints and not any(copy.answers for copy in copies)
    if needs_backup and (saved := _checkpoint(master, contents)):
        notes.append(Note("graded_backup", file=saved.file.path, review=True))
        return saved
    if not copies:
        return None
    best, *rest = sorted(copies, key=_promise, reverse=True) if len(copies) > 1 else copies
    if differing := [copy.file.path for copy in rest if not copy.answers <= best.answers]:
        notes.append(Note("other_answers", file=best.file.path, others=differing, review=True))
    elif paths := [copy.file.path for copy in rest]:
        notes.append(Note("no_other_answers", file=best.file.path, others=paths))
    if best.likeness.text < 0.4 and best.likeness.ids < 0.5:
        notes.append(
            Note("unlike_the_unit", file=best.file.path, notebook=master.name, review=True)
        )
    return best


def _promise(copy: _Copy) -> tuple:
    return len(copy.answers), bool(copy.written), copy.has_own_name, -len(copy.file.parts)


def _checkpoint(master: Master, contents: Contents) -> _Copy | None:
    copies = []
    for file in contents.checkpoints:
        with suppress(Unreadable, *ZIP_ERRORS):
            if (notebook := read_notebook(file)) and (fit := likeness(master, notebook)).is_certain:
                copies.append(_Copy(file, notebook, master, fit))
    return max((copy for copy in copies if copy.answers), key=_promise, default=None)


def _unreadable(contents: Contents, strangers: list[Note]) -> Unreadable:
    if causes := contents.faults + strangers:
        return Unreadable("causes", causes=causes[:3])
    if contents.others:
        return Unreadable("no_notebook", files=[file.path for file, _ in contents.others])
    return Unreadable("empty_submission")
