"""Marks on their way out: to a spreadsheet, to a program, or back to Moodle."""

from course.export.final import Final
from course.export.tables import as_csv, as_json, final_as_csv, final_as_json
from course.export.workbook import as_xlsx, final_as_xlsx
from course.gradebook.rows import Row

FORMATS = ("csv", "json", "xlsx")


def unit_table(rows: list[Row], format: str) -> bytes:
    return {"csv": as_csv, "json": as_json, "xlsx": as_xlsx}[format](rows)


def final_table(final: Final, format: str) -> bytes:
    return {"csv": final_as_csv, "json": final_as_json, "xlsx": final_as_xlsx}[format](final)
