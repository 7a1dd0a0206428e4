import base64
import copy
import random

import pytest

from course.base.errors import Unreadable
from course.intake import limits
from course.rebuild import find_work, rebuild
from tests.intake.packing import as_bytes, snapshot, symlink, write, zipped
from tests.rebuild.edits import index_of, mangle, new_cell, solved
from tests.rebuild.masters import (
    OUR_UNITS,
    our_unit,
    plain_unit,
    small_cells,
    small_unit,
    unit_of,
)

UNIT = small_unit()
MASTER = UNIT.masters[0]
NAME = "01_small.ipynb"
SOLVED = as_bytes(solved(MASTER))
UNTOUCHED = as_bytes(MASTER.released)
PDF = b"%PDF-1.7\n%\xe2\xe3"


def sources(notebook):
    return [cell.source for cell in notebook.cells]


def found(folder, files, unit=UNIT):
    work = find_work(write(folder, files), unit)
    assert snapshot(folder) == files
    return work


def is_solved(work):
    return sources(work.notebooks[MASTER.name]) == sources(solved(MASTER))


def reviews(work):
    return [str(note) for note in work.notes if note.needs_review]


def test_the_usual_submission_has_no_notes_and_reads_no_other_unit(tmp_path):
    files = {
        NAME: SOLVED,
        "timestamp.txt": b"2026-01-01 10:00:00 UTC",
        "modelo.keras": UNIT.files["modelo.keras"],
        "informe.pdf": PDF,
        "Untitled.ipynb": b'{"cells": []}',
        "datos.json": b'{"a": 1}',
        f".ipynb_checkpoints/{NAME}": UNTOUCHED,
        f"__MACOSX/._{NAME}": b"\0\5\26\7",
    }
    work = find_work(write(tmp_path, files), UNIT, pytest.fail)
    assert is_solved(work)
    assert work.notes == []


@pytest.mark.parametrize(
    "files",
    [
        {"Copia de 01_small (2).ipynb": SOLVED},
        {"01_SMALL.IPYNB": SOLVED},
        {f"{NAME}.json": SOLVED},
        {"entrega.txt": SOLVED},
        {"sin extensión": SOLVED},
        {"[tarea] 1/mía/práctica.ipynb": SOLVED},
        {"todo.zip": zipped({f"x/{NAME}": SOLVED, f"__MACOSX/x/._{NAME}": b"\0"})},
        {"fuera.ZIP": zipped({"dentro.zip": zipped({NAME: SOLVED})})},
        {NAME: zipped({NAME: SOLVED})},
        {"bom.ipynb": b"\xef\xbb\xbf" + SOLVED},
        {"utf16.txt": SOLVED.decode().encode("utf-16")},
        {NAME: UNTOUCHED, "mía.ipynb": SOLVED},
        {NAME: SOLVED, "a medias.ipynb": as_bytes(solved(MASTER, ["respuesta_1b"]))},
    ],
    ids=lambda files: "+".join(files),
)
def test_the_notebook_is_known_by_its_content(tmp_path, files):
    work = found(tmp_path, files)
    assert is_solved(work)
    assert len(work.notes) == len(files) - 1
    assert not reviews(work)


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({}, "empty"),
        ({"timestamp.txt": b"2026-01-01"}, "empty"),
        ({NAME: b""}, "is empty"),
        ({NAME: b'{"cells": []}'}, "is empty"),
        ({NAME: SOLVED[:900]}, "cut short"),
        ({"x.txt": SOLVED[:900]}, "cut short"),
        ({NAME: SOLVED[:900], "original.ipynb": UNTOUCHED}, "cut short"),
        ({NAME: SOLVED.replace(b"\n", b"\n<<<<<<< HEAD\n", 1)}, "merge conflict"),
        ({NAME: SOLVED.replace(b"def mitad", b"<<<<<<< a\\n=======\\n>>>>>>> b\\n")}, "conflict"),
        ({NAME: SOLVED.decode().encode("cp1252")}, "encoding"),
        ({NAME: b"\n<!DOCTYPE html><html>"}, "HTML"),
        ({"01_small.html": b"<html>"}, "HTML"),
        ({NAME: PDF}, "PDF"),
        ({"01_small.pdf": PDF}, "PDF"),
        ({"01_small.py": b"x = 1"}, "Python script"),
        ({"todo.rar": b"Rar!\x1a\x07"}, "RAR"),
        ({"notas.csv": b"1,2"}, "only notas.csv"),
        ({NAME: b"[1, 2]"}, "not a notebook"),
        ({NAME: b"[" * 100_000}, "not a notebook"),
        ({NAME: b'{"cells": [3]}'}, "damaged"),
        ({NAME: b'{"cells": [{"source": [1]}]}'}, "damaged"),
        ({NAME: as_bytes({"cells": [new_cell("import math")]})}, "not that of 01_small"),
        ({"todo.zip": zipped({NAME: SOLVED})[:-30]}, "damaged"),
        ({"todo.zip": zipped({f"../{NAME}": SOLVED})}, "points outside"),
    ],
    ids=lambda value: value if isinstance(value, str) else "+".join(value),
)
def test_unreadable_work_names_its_cause(tmp_path, files, cause):
    with pytest.raises(Unreadable, match=cause):
        find_work(write(tmp_path, files), UNIT)


def test_a_link_to_a_classmates_work_is_not_followed(tmp_path):
    write(tmp_path / "luis", {NAME: SOLVED})
    symlink(write(tmp_path / "ana", {}) / NAME, tmp_path / "luis" / NAME)
    with pytest.raises(Unreadable, match="points outside"):
        find_work(tmp_path / "ana", UNIT)


@pytest.mark.parametrize(
    "files",
    [
        {NAME: SOLVED, "v2.ipynb": SOLVED.replace(b"2 * x", b"x + x")},
        {NAME: SOLVED, "final.ipynb": SOLVED[:900]},
        {NAME: UNTOUCHED, ".ipynb_checkpoints/01_small-checkpoint.ipynb": SOLVED},
    ],
    ids=lambda files: "+".join(files),
)
def test_a_doubtful_choice_needs_review(tmp_path, files):
    work = found(tmp_path, files)
    assert is_solved(work)
    assert list(files)[1] in reviews(work)[0]


def test_an_untouched_notebook_beside_a_pdf_is_not_a_silent_zero(tmp_path):
    assert "PDF" in reviews(found(tmp_path, {NAME: UNTOUCHED, "resuelto.pdf": PDF}))[0]


def test_a_fresh_notebook_of_answers_alone_needs_review(tmp_path):
    answers = [new_cell("def doble(x):\n  return x + x"), new_cell("mitad = lambda x: x / 2")]
    work = found(tmp_path, {"Untitled.ipynb": as_bytes({"cells": answers})})
    assert sources(work.notebooks[MASTER.name]) == [cell.source for cell in answers]
    assert reviews(work)


def test_stale_course_files_are_noted_and_only_a_module_that_shadows_needs_review(tmp_path):
    work = found(tmp_path / "a", {NAME: SOLVED, "modelo.keras": b"old", "helpers/x.py": b""})
    assert [str(note) for note in work.notes] == [
        "Used the course's helpers, modelo.keras, not their different copy."
    ]
    importing = SOLVED.replace(b"def mitad", b"import mio\\nimport random\\ndef mitad")
    work = found(tmp_path / "b", {NAME: importing, "mio.py": b"", "random.py": b""})
    assert list(work.files) == ["mio.py"]
    assert reviews(work) == ["Left out their own module random, whose name is taken."]


def test_several_notebooks_go_by_content_even_with_their_names_swapped(tmp_path):
    first, second = plain_unit().masters
    files = {"problem2.ipynb": as_bytes(solved(first)), "problem1.ipynb": as_bytes(solved(second))}
    work = found(tmp_path, files, plain_unit())
    assert sources(work.notebooks["problem1"]) == sources(solved(first))
    assert sources(work.notebooks["problem2"]) == sources(solved(second))


def test_two_notebooks_pasted_into_one_serve_for_both(tmp_path):
    joined = {"cells": [cell for m in plain_unit().masters for cell in solved(m).cells]}
    work = found(tmp_path, {"ps1.ipynb": as_bytes(joined)}, plain_unit())
    assert list(work.notebooks) == ["problem1", "problem2"]


def test_a_missing_notebook_needs_review(tmp_path):
    files = {"problem1.ipynb": as_bytes(solved(plain_unit().masters[0]))}
    work = found(tmp_path, files, plain_unit())
    assert list(work.notebooks) == ["problem1"]
    assert "problem2.ipynb" in reviews(work)[0]


def test_another_units_notebook_is_named_though_it_shares_ids_and_headings(tmp_path):
    cells = small_cells()
    for cell in cells[2:]:
        for old, new in [("doble", "triple"), ("mitad", "tercio"), ("unos", "altas")]:
            cell.source = cell.source.replace(old, new)
    other = unit_of(cells, "02_other")
    write(tmp_path, {NAME: as_bytes(solved(other.masters[0]))})
    with pytest.raises(Unreadable, match="notebook of 02_other"):
        find_work(tmp_path, UNIT, lambda: [UNIT, other])


@pytest.mark.parametrize("name", OUR_UNITS)
def test_each_of_our_units_knows_its_own_notebook_and_no_other(tmp_path, name):
    master = our_unit(name).masters[0]
    write(tmp_path, {"entrega.ipynb": as_bytes(mangle(solved(master), master, 1)[0])})
    assert not reviews(find_work(tmp_path, our_unit(name)))
    for other in {*OUR_UNITS} - {name}:
        with pytest.raises(Unreadable, match=f"notebook of {name}"):
            find_work(tmp_path, our_unit(other), lambda: [our_unit(name)])


def test_a_50_mb_notebook_is_read_and_keeps_its_pasted_picture(tmp_path):
    picture = base64.b64encode(random.Random(0).randbytes(19_000_000)).decode()
    notebook = solved(MASTER)
    notebook.cells[1].outputs = [{"output_type": "display_data", "data": {"image/png": picture}}]
    at = index_of(notebook, "razon_1d")
    notebook.cells[at].source += f"\n![](data:image/png;base64,{picture})"
    work = find_work(write(tmp_path, {NAME: as_bytes(notebook)}), UNIT)
    assert sources(rebuild(MASTER, work.notebooks[MASTER.name]).notebook)[at].endswith(
        f"{picture})"
    )


def test_too_many_cells_are_refused(tmp_path):
    notebook = copy.deepcopy(MASTER.released)
    notebook.cells += [new_cell("1")] * limits.NOTEBOOK_CELLS
    with pytest.raises(Unreadable, match="limit of 2,000 cells"):
        find_work(write(tmp_path, {NAME: as_bytes(notebook)}), UNIT)


@pytest.mark.parametrize(
    ("size", "limit"), [(limits.NOTEBOOK_BYTES, "200 MB"), (limits.SUBMISSION_BYTES, "1,000 MB")]
)
def test_too_many_bytes_are_refused(tmp_path, size, limit):
    with (tmp_path / NAME).open("wb") as sparse:
        sparse.truncate(size + 1)
    with pytest.raises(Unreadable, match=f"limit of {limit}"):
        find_work(tmp_path, UNIT)


def test_zips_nested_too_deep_are_refused(tmp_path):
    files = {NAME: SOLVED}
    for _ in range(limits.ZIP_DEPTH + 1):
        files = {"otro.zip": zipped(files)}
    with pytest.raises(Unreadable, match="nested"):
        find_work(write(tmp_path, files), UNIT)
