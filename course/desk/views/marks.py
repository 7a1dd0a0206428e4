"""The table of final marks."""

from course.base.errors import CourseError
from course.base.notes import Note
from course.desk.request import File, Reply, Request
from course.export.tables import final_for_spanish_excel
from course.export.workbook import final_as_xlsx
from course.imports.undo import last_import
from course.marks.result import Results
from course.marks.result.columns import columns_of
from course.marks.result.final import Final, final_marks


def show(request: Request) -> Reply:
    results = request.read()
    final = _final(request, results)
    return request.page(
        "marks.html",
        final=final,
        rows=sorted(final.rows, key=lambda row: row.person.order),
        group=request["grupo"],
        groups=results.people.groups,
        columns=list(columns_of(results)),
        groups_set=results.in_force.groups_set,
        last_import=last_import(results.record),
    )


def download(request: Request, format: str) -> Reply:
    if not (final := _final(request, request.read())).weights:
        raise CourseError(Note("no_marks_yet"))
    write = final_as_xlsx if format == "xlsx" else final_for_spanish_excel
    return File(write(final), f"notas.{format}")


def _final(request: Request, results: Results) -> Final:
    group = request["grupo"]
    return final_marks(results, results.people.members_of(group) if group else None)
