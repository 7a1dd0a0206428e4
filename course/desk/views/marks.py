"""The table of final marks, marks from elsewhere, and the settings that they rest on."""

from course.desk.visit import File, Reply, Visit
from course.export import final_table
from course.export.final import Final, final_marks, weights_of
from course.gradebook.changes import log_rules
from course.gradebook.standing import counting_rows
from course.model.errors import CourseError
from course.model.notes import Note
from course.model.rules import LARGEST_WEIGHT, read_rules, write_rules
from course.people.roster import group_names, members_of
from course.term.decisions import number_in
from course.term.outside import add_marks, columns_of, remove_marks


def show(visit: Visit) -> Reply:
    return visit.page(
        "marks.html",
        final=_final(visit),
        group=visit["grupo"],
        groups=group_names(visit.gradebook),
        columns=columns_of(visit.gradebook),
    )


def download(visit: Visit, format: str) -> Reply:
    if not (final := _final(visit)).weights:
        raise CourseError(Note("no_marks_yet"))
    return File(final_table(final, format), f"notas.{format}")


def change_column(visit: Visit) -> Reply:
    with visit.locked() as gradebook:
        if visit["quitar"]:
            return visit.done(remove_marks(visit.course, gradebook, visit["quitar"]))
        if not (table := visit.upload("tabla")):
            raise CourseError(Note("file_needed"))
        out_of = number_in(visit["sobre"], 1000) if visit["sobre"] else None
        return visit.done(*add_marks(visit.course, gradebook, visit["columna"], table, out_of))


def settings(visit: Visit) -> Reply:
    rules = read_rules(visit.course.root)
    columns = [*(unit.name for unit in visit.units()), *columns_of(visit.gradebook)]
    weights, unplaced = weights_of(visit.course, columns)
    return visit.page("settings.html", rules=rules, weights=weights | unplaced)


def save_settings(visit: Visit) -> Reply:
    typed = zip(visit.fields.get("columna", []), visit.fields.get("peso", []), strict=False)
    weights = {column: number_in(weight or "1", LARGEST_WEIGHT) for column, weight in typed}
    changes: dict[str, dict] = {
        "late": {"percent_per_day": number_in(visit["descuento"].rstrip("% ") or "0", 100)},
        "resits": {"counts": visit["intento"], "cap": number_in(visit["tope"] or "10", 10)},
        "weights": {column: weight for column, weight in weights.items() if weight != 1},
    }
    if weights and not any(weights.values()):
        raise CourseError(Note("no_weight"))
    write_rules(visit.course.root, changes)
    log_rules(visit.gradebook, read_rules(visit.course.root))
    visit.gradebook.db.commit()
    return visit.done(Note("saved"))


def _final(visit: Visit) -> Final:
    course, gradebook = visit.course, visit.gradebook
    rows = [row for unit in visit.units() for row in counting_rows(course, gradebook, unit)]
    only = members_of(gradebook, visit["grupo"]) if visit["grupo"] else None
    return final_marks(course, gradebook, rows, only)
