"""What running a notebook needs to know from the teacher's own."""

import builtins
from collections.abc import Iterable
from dataclasses import dataclass

from nbformat import NotebookNode

from course.notebook import cells
from course.notebook.code import Code, Names, Statement, join, quoted, reach, read_code, union
from course.notebook.references import absolute, read_references

_BUILTINS = frozenset(vars(builtins))
# Slow to import, and known to start no thread and to keep no random state of their own.
_HEAVY = {
    "ipywidgets",
    "keras",
    "matplotlib",
    "pandas",
    "scipy",
    "seaborn",
    "sklearn",
    "tensorflow",
}
# What a cell may say that makes `helpers`, or an answer, import a library later.
_THROUGH_HELPERS = {
    "cargar_cancer": "sklearn.datasets",
    ".keras": "keras",
    "explorar_": "ipywidgets",
    "prueba.tabla": "pandas",
}


@dataclass(frozen=True)
class Check:
    """What the judge needs to run a cell."""

    tools: str  # The teacher's imports and definitions that it uses, to run there first.
    asked: Names  # What it takes from the kernel: answers, and the lesson's data.


@dataclass(frozen=True)
class Outline:
    answers: Names  # What a student is meant to define or change.
    checks: dict[str, Check]  # The cells that the judge runs, by their source.
    visible: dict[str | None, str]  # Each test as students have it, by grade_id.
    watched: Names  # What the kernel's own tests take from libraries, by dotted name.


def outline(source: NotebookNode, released: NotebookNode, judged: bool = True) -> Outline:
    """Read the teacher's notebook and the students'. Unless `judged`, all runs in the kernel."""
    answers: set[str] = set()
    tools: dict[str, Statement] = {}
    judges_own: set[str] = set()
    aliases: dict[str, str] = {}
    checks: dict[str, Check] = {}
    watched: set[str] = set()
    for cell, handed_out in zip(source.cells, released.cells, strict=True):
        if cell.cell_type != "code":
            continue
        code, references = read_code(cell.source), read_references(cell.source)
        aliases |= references.aliases
        if judged and _is_for_the_judge(cell):
            checks[cell.source] = _check(cell.source, tools, frozenset(answers), judges_own)
            judges_own |= code.binds
            continue
        if cells.is_test(cell):
            watched |= absolute(references.paths, aliases)
            watched |= {f"builtins.{name}" for name in code.uses & _BUILTINS}
        answers |= cells.open_names(cell)
        if cells.is_open(cell) and not code.parses:
            answers |= code.binds
        given = read_code(handed_out.source).keys if cells.is_answer(cell) else code.keys
        for statement in code.statements:
            is_teachers = not cells.is_for_students(cell) or (
                statement.is_import and statement.key in given
            )
            if not is_teachers:
                answers |= _set_by(statement, code, tools)
            for name in statement.binds:
                judges_own.discard(name)
                if is_teachers and (statement.is_import or statement.is_definition):
                    tools[name] = statement
                elif not statement.is_import:
                    tools.pop(name, None)
    visible = {cells.grade_id(c): c.source for c in released.cells if cells.is_test(c)}
    return Outline(frozenset(answers), checks, visible, frozenset(watched))


def heavy_libraries(notebooks: Iterable[NotebookNode]) -> list[str]:
    """Those that a teacher's source notebooks import."""
    sources = _code_of(notebooks)
    imports = union(read_references(source).imports for source in sources)
    names = {name for name in imports if name.partition(".")[0] in _HEAVY}
    for clue, library in _THROUGH_HELPERS.items():
        if any(clue in source for source in sources):
            names.add(library)
    return sorted(names)


def libraries_to_preload(notebooks: list[NotebookNode]) -> list[str]:
    names = heavy_libraries(notebooks)
    if any("KERAS_BACKEND" in source for source in _code_of(notebooks)):
        # The notebook chooses the backend, which it can only do before the import.
        return [name for name in names if not name.startswith(("keras", "tensorflow"))]
    return names


def _code_of(notebooks: Iterable[NotebookNode]) -> list[str]:
    return [c.source for notebook in notebooks for c in notebook.cells if c.cell_type == "code"]


def _is_for_the_judge(cell: NotebookNode) -> bool:
    """A check, or the summary of the checks, which only the judge can give."""
    references = read_references(cell.source)
    is_summary = references.effects == {"helpers.resumen"} and not read_code(cell.source).binds
    return not cells.is_answer(cell) and (is_summary or bool(references.checks))


def _check(source: str, tools: dict[str, Statement], answers: Names, own: set[str]) -> Check:
    needs = {name: s.reads | s.defers for name, s in tools.items()}
    used = reach(read_code(source).free | (quoted(source) & answers) | {"*"}, needs)
    statements = dict.fromkeys(s for name, s in tools.items() if name in used)
    asked = used - tools.keys() - own - (_BUILTINS - answers) - {"*"}
    return Check(join(statements), asked)


def _set_by(statement: Statement, code: Code, tools: dict[str, Statement]) -> Names:
    """The names that a model answer's statement binds, or may change in place."""
    if statement.is_import:
        return statement.binds - tools.keys()
    passed = frozenset() if statement.binds else statement.reads - _BUILTINS - code.imports
    return statement.binds | statement.shares | (passed - tools.keys())
