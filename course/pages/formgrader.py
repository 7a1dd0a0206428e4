"""The graded notebook as formgrader shows it: safe to open, with the teacher's guides in place."""

import copy
import html
import re

from nbformat import NotebookNode, from_dict
from nbformat.v4 import new_markdown_cell

from course.base.notes import Note
from course.notebook import cells
from course.notebook.master import Master
from course.notebook.rubric import MARKERS
from course.notebook.unit import Unit
from course.pages import safe_html
from course.pages.markdown import pictures_named_in, render_answer, render_statement

_BASE64 = re.compile(r"[\w+/=\s]*", re.ASCII)
# Its styles would hide the marker of an answer's folded part.
_SHOW_MARKER = '<summary style="display: list-item; cursor: pointer">'
_SUPERSEDED = "La respuesta de abajo es nueva. Su nota y su comentario son de antes del cambio."
# Formgrader hides that button until a mark is typed, and a typed mark would outlive any regrade.
_SHOW_RESOLVE = (
    "<style>.pull-right:has(.needs_manual_grade[placeholder]) .mark-graded"
    "{display: inline-block !important}</style>"
)


def for_formgrader(
    unit: Unit, master: Master, executed: NotebookNode, notes: list[Note], superseded: list[str]
) -> NotebookNode:
    """`superseded` names the cells whose mark or comment was given to earlier work."""
    model_answers = {
        cells.grade_id(cell): cell
        for cell in master.source.cells
        if cells.is_answer(cell) and cells.is_marked_by_hand(cell)
    }
    shown = copy.deepcopy(executed)
    shown.metadata.pop("widgets", None)
    body, shown.cells = shown.cells, [_notes_guide(notes)] if notes else []
    if superseded:
        markup = f"<b>Ha cambiado desde que lo corregiste:</b> {html.escape(', '.join(superseded))}"
        shown.cells.insert(0, _guide(markup, "warning", "course-resubmitted"))
    for cell in body:
        if cells.grade_id(cell) in superseded:
            shown.cells.append(_guide(_SUPERSEDED, "warning", f"course-guide-{len(shown.cells)}"))
        shown.cells.append(_defuse(cell))
        if model := model_answers.get(cells.grade_id(cell)):
            shown.cells.append(_answer_guide(unit, model, len(shown.cells)))
    return shown


def _defuse(cell: NotebookNode) -> NotebookNode:
    if cell.cell_type == "code":
        cell.outputs = [_defuse_output(output) for output in cell.outputs]
    elif cells.origin(cell) == "student":
        cell.cell_type = "markdown"
        cell.source = _block(render_answer(cell.source, cell.pop("attachments", None)))
    return cell


def _defuse_output(output: NotebookNode) -> NotebookNode:
    if "data" not in output:
        return output
    texts = {kind: value for kind, value in output.data.items() if isinstance(value, str)}
    data = {"text/plain": texts.get("text/plain", "")}
    for kind in ("image/png", "image/jpeg"):
        if kind in texts and _BASE64.fullmatch(texts[kind]):
            data[kind] = texts[kind]
    if "text/html" in texts:
        data["text/html"] = _block(safe_html.clean(texts["text/html"]))
    elif "text/markdown" in texts:
        data["text/html"] = _block(render_statement(texts["text/markdown"]))
    # `new_output` would validate it, which takes longer than all the rest.
    return from_dict({"output_type": "display_data", "metadata": {}, "data": data})


def _block(markup: str, classes: str = "") -> str:
    """On one line, markdown passes HTML through untouched; the class keeps MathJax's \\href out."""
    # nbconvert would also read a bracket as the start of a link to rewrite.
    line = re.sub(r"\r\n?|\n", "&#10;", markup).replace("[", "&#91;")
    line = line.replace("<summary>", _SHOW_MARKER)
    return f'<div class="tex2jax_ignore mathjax_ignore {classes}">{line}</div>'


def _guide(markup: str, style: str, id: str) -> NotebookNode:
    cell = new_markdown_cell(_block(markup, f"alert alert-{style}"), id=id)
    cells.set_origin(cell, "guide")
    return cell


def _notes_guide(notes: list[Note]) -> NotebookNode:
    items = "".join(f"<li>{html.escape(note.worded('es'))}</li>" for note in notes)
    markup = f"<b>Avisos de la corrección</b><ul>{items}</ul>"
    if not any(note.needs_review for note in notes):
        return _guide(markup, "info", "course-notes")
    markup += "<p>Cuando lo hayas revisado, pulsa <b>Resolve</b> en la primera comprobación.</p>"
    markup += _SHOW_RESOLVE
    return _guide(markup, "warning", "course-notes")


def _answer_guide(unit: Unit, model: NotebookNode, position: int) -> NotebookNode:
    text = MARKERS.sub("", model.source)
    if model.cell_type == "code":
        text = f"```python\n{text}\n```"
    pictures = pictures_named_in(text, unit.files) | model.get("attachments", {})
    markup = "<b>Respuesta modelo (el alumnado no la ve)</b>" + render_answer(text, pictures)
    return _guide(markup, "success", f"course-guide-{position}")
