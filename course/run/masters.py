"""What running a notebook needs to know from the teacher's source."""

import ast
import builtins
from collections.abc import Iterable

from nbformat import NotebookNode

from course.model import cells
from course.run.syntax import DEFINITIONS, IMPORTS, bound_by, is_read, parse, top_level, vocabulary

# Slow to import, and known to start no thread and to keep no random state of their own.
_HEAVY = frozenset(
    {"ipywidgets", "keras", "matplotlib", "pandas", "scipy", "seaborn", "sklearn", "tensorflow"}
)
# What a cell may say that makes `helpers`, or an answer, import a library later.
_THROUGH_HELPERS = {"cargar_cancer": "sklearn.datasets", ".keras": "keras"}


def libraries_to_preload(notebooks: Iterable[NotebookNode]) -> list[str]:
    """The heavy libraries that a teacher's source notebooks import."""
    sources = [c.source for notebook in notebooks for c in notebook.cells if c.cell_type == "code"]
    names = {name for name in vocabulary(sources).imports if name.partition(".")[0] in _HEAVY}
    for clue, library in _THROUGH_HELPERS.items():
        if any(clue in source for source in sources):
            names.add(library)
    if any("KERAS_BACKEND" in source for source in sources):
        # The notebook chooses the backend, which it can only do before the import.
        names = {name for name in names if not name.startswith(("keras", "tensorflow"))}
    return sorted(names)


def answer_names(source: NotebookNode) -> frozenset[str]:
    """The names that the model answers in a teacher's notebook bind, or may change in place."""
    assigned: set[str] = set()
    touched: set[str] = set()
    tools = set(vars(builtins))
    for cell in (cell for cell in source.cells if cell.cell_type == "code"):
        tree = parse(cell.source)
        for node in top_level(tree):
            if isinstance(node, ast.Import):
                tools.update(bound_by(node))
            elif not cells.is_answer(cell):
                tools.update(bound_by(node) if isinstance(node, DEFINITIONS + IMPORTS) else [])
            elif isinstance(node, ast.Attribute | ast.Subscript) and not is_read(node):
                assigned.update(_names_in(node.value))
            elif isinstance(node, ast.Expr | ast.ImportFrom):
                touched.update(_names_in(node), bound_by(node))
            else:
                assigned.update(bound_by(node))
        if cells.is_answer(cell):
            assigned.update(*(n.names for n in ast.walk(tree) if isinstance(n, ast.Global)))
    return frozenset(assigned | (touched - tools))


def _names_in(tree: ast.AST) -> set[str]:
    return {node.id for node in ast.walk(tree) if isinstance(node, ast.Name)}
