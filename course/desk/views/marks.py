"""The table of final marks, marks from elsewhere, and the settings that they rest on."""

from course.base.errors import CourseError
from course.base.notes import Note
from course.base.rules import LARGEST_WEIGHT, read_rules, write_rules
from course.desk.request import File, Reply, Request
from course.export import final_table
from course.export.final import Final, final_marks, weights_of
from course.gradebook.changes import log_rules
from course.gradebook.standing import counting_rows
from course.people.roster import group_names, members_of
from course.term.decisions import number_in
from course.term.outside import add_marks, columns_of, remove_marks


def show(request: Request) -> Reply:
    return request.page(
        "marks.html",
        final=_final(request),
        group=request["grupo"],
        groups=group_names(request.gradebook),
        columns=columns_of(request.gradebook),
    )


def download(request: Request, format: str) -> Reply:
    if not (final := _final(request)).weights:
        raise CourseError(Note("no_marks_yet"))
    return File(final_table(final, format), f"notas.{format}")


def change_column(request: Request) -> Reply:
    with request.locked() as gradebook:
        if request["quitar"]:
            return request.done(remove_marks(request.course, gradebook, request["quitar"]))
        if not (table := request.upload("tabla")):
            raise CourseError(Note("file_needed"))
        out_of = number_in(request["sobre"], 1000) if request["sobre"] else None
        return request.done(
            *add_marks(request.course, gradebook, request["columna"], table, out_of)
        )


def settings(request: Request) -> Reply:
    rules = read_rules(request.course.root)
    columns = [*(unit.name for unit in request.units()), *columns_of(request.gradebook)]
    weights, unplaced = weights_of(request.course, columns)
    return request.page("settings.html", rules=rules, weights=weights | unplaced)


def save_settings(request: Request) -> Reply:
    typed = zip(request.fields.get("columna", []), request.fields.get("peso", []), strict=False)
    weights = {column: number_in(weight or "1", LARGEST_WEIGHT) for column, weight in typed}
    changes: dict[str, dict] = {
        "late": {"percent_per_day": number_in(request["descuento"].rstrip("% ") or "0", 100)},
        "resits": {"counts": request["intento"], "cap": number_in(request["tope"] or "10", 10)},
        "weights": {column: weight for column, weight in weights.items() if weight != 1},
    }
    if weights and not any(weights.values()):
        raise CourseError(Note("no_weight"))
    write_rules(request.course.root, changes)
    log_rules(request.gradebook, read_rules(request.course.root))
    request.gradebook.db.commit()
    return request.done(Note("saved"))


def _final(request: Request) -> Final:
    course, gradebook = request.course, request.gradebook
    rows = [row for unit in request.units() for row in counting_rows(course, gradebook, unit)]
    only = members_of(gradebook, request["grupo"]) if request["grupo"] else None
    return final_marks(course, gradebook, rows, only)
