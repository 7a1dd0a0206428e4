"""What is left of an answer's stub: whole copies of it, and its `raise` beside real work."""

import ast

from course.notebook.code import parse
from course.notebook.master_cells import MasterCell
from course.notebook.submitted_cells import SubmittedCell
from course.notebook.text import label
from course.rebuild.draft import Draft, DraftCell

_UNFINISHED = "raise NotImplementedError"


def is_blank(slot: MasterCell, piece: SubmittedCell) -> bool:
    """Whether it holds nothing that the stub did not."""
    if piece.is_as_released or piece.lines in slot.forms:
        return True
    if slot.is_open:  # Nothing tells its given lines from those to replace.
        return False
    given = {line.strip() for line in slot.lines}
    lines = {line.strip() for line in piece.lines}
    if any(not slot.heading or label(line) != slot.heading for line in lines - given):
        return False
    # The given code with its `raise` taken out does run, so it is an attempt.
    does_nothing = all(statement.is_hollow for statement in piece.code.statements)
    return slot.kind != "code" or does_nothing or bool(lines & slot.placeholder)


def is_stub_copy(slot: MasterCell, piece: SubmittedCell) -> bool:
    if piece.lines in slot.forms:
        return True
    if not (slot.kind == piece.kind == "code"):
        return False
    has_placeholder = any(line.strip() in slot.placeholder for line in piece.lines)
    return has_placeholder and bool(piece.code.keys) and is_blank(slot, piece)


def clear_leftovers(draft: Draft) -> None:
    answers = [slot for slot in draft.slots if slot.is_answer and slot.kind == "code"]
    # Whatever its message: that may have been reworded since their release.
    raises = tuple(
        _UNFINISHED if line.startswith(_UNFINISHED) else line
        for line in {line for slot in answers if not slot.is_open for line in slot.placeholder}
        if line.startswith("raise ")
    )
    solved: set[str] = set()
    for entry in draft.entries:
        if entry.kind != "code" or not entry.text:
            continue
        if any(line in entry.text for line in raises):
            _drop_raises(draft, entry, answers, raises)
        if not entry.is_spare:
            _drop_hollow_definitions(draft, entry, answers, solved)


def _drop_raises(
    draft: Draft, entry: DraftCell, answers: list[MasterCell], raises: tuple[str, ...]
) -> None:
    text = entry.text or ""
    tree = parse(text)
    stubs = [entry.slot] if entry.slot in answers else answers
    if tree is None or (entry.slot and any(line in entry.slot.model for line in raises)):
        return
    given = {line.strip() for slot in stubs if slot for line in slot.lines}
    lines = text.split("\n")

    def span(node: ast.stmt) -> list[str]:
        return [line.strip() for line in lines[node.lineno - 1 : node.end_lineno] if line.strip()]

    def is_work(node: ast.stmt) -> bool:
        is_remark = isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
        return not (is_remark or isinstance(node, ast.Raise) or given.issuperset(span(node)))

    doomed: set[int] = set()
    for parent in ast.walk(tree):
        for block in (getattr(parent, part, None) for part in ("body", "orelse", "finalbody")):
            if not isinstance(block, list) or not any(map(is_work, block)):
                continue
            for node in block:
                if isinstance(node, ast.Return):  # What follows never runs.
                    break
                if isinstance(node, ast.Raise) and _is_alone(span(node), raises):
                    doomed.update(range(node.lineno - 1, node.end_lineno or 0))
    if doomed:
        entry.text = _without(text, doomed)
        draft.note("raise_removed", cell=entry.name)


def _is_alone(lines: list[str], raises: tuple[str, ...]) -> bool:
    """Whether these lines are a stub's `raise`, with no other statement sharing them."""
    return lines[0].startswith(raises) and ";" not in lines[-1].partition("#")[0]


def _drop_hollow_definitions(
    draft: Draft, entry: DraftCell, answers: list[MasterCell], solved: set[str]
) -> None:
    """A function's stub, pasted below the real one, would replace it."""
    doomed: set[int] = set()
    for statement in entry.code.statements:
        if not statement.is_definition:
            continue
        is_stub = statement.is_hollow or any(statement.key in s.code.keys for s in answers)
        is_asked = any(statement.binds & slot.own for slot in answers)
        if not is_stub:
            solved |= statement.binds
        elif is_asked and statement.binds <= solved and not _is_home(entry, statement.binds):
            doomed.update(statement.lines)
    if doomed:
        entry.text = _without(entry.text or "", doomed)
        draft.note("stub_removed", cell=entry.name)


def _is_home(entry: DraftCell, names: frozenset[str]) -> bool:
    """Whether this is the answer's own stub, and the only definition in its cell."""
    return bool(entry.slot and names & entry.slot.own) and (
        sum(bool(s.binds & names) for s in entry.code.statements) == 1
    )


def _without(text: str, numbers: set[int]) -> str:
    return "\n".join(line for n, line in enumerate(text.split("\n")) if n not in numbers)
