"""Copies are listed through their disguises, and honest work is not."""

from dataclasses import replace
from itertools import combinations

import nbformat
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from course.base.folder import CourseFolder
from course.copies import Author, find_copies
from course.grading.submission import prepare
from course.notebook.master import solved
from course.notebook.student_cells import OwnCell, StudentCells
from tests.copies.classes import author, authors, honest, model, pool, renamed, reworded, unit_of
from tests.units.bench import ROOT, UNITS, source_of

ONE, SIX = "01_matriz_confusion", "06_decisiones"
TEAMS, LOGINS = ("Grupo 1", "Grupo 2"), ("s10", "s11")
both_units = pytest.mark.parametrize("unit", [ONE, SIX])
seeded = settings(max_examples=15, deadline=None, derandomize=True, database=None)

COMMENTED = """def get_exactitud(TP, TN, FP, FN):
    # ojo que si no hay nadie esto revienta, me pasó ayer y estuve media hora mirando
    return (TP + TN) / (TP + TN + FP + FN)"""
ODDLY_NAMED = """def get_totales(TP, TN, FP, FN):
    pachuchos, lechugas = TP + FN, TN + FP
    sirenas_chillonas, calma_chicha = TP + FP, TN + FN
    return pachuchos, lechugas, sirenas_chillonas, calma_chicha"""
ODDLY_WRONG = """def contar_con_logica(y_true, y_pred, positiva):
    c = [0] * 4
    i = len(y_true) - 1
    while i > 0:
        k = 2 * int(str(y_true[i]) in str(positiva)) + int(y_pred[i - 1] is positiva)
        c[k % 3] += 1 if k else -1
        i -= 1
    return abs(c.pop()), max(c), min(c), len(y_pred) // 2 - sum(c)"""


def listed(unit, people):
    return [match.students for match in find_copies(unit_of(unit), people)]


def with_two_more(left, right):
    return find_copies(unit_of(ONE), [*authors(honest(ONE)), left, right])


@both_units
@pytest.mark.parametrize("size", [0, 1, 2, 3, 5, 24])
def test_honest_students_are_not_listed(unit, size):
    for seed in range(3):
        assert listed(unit, authors(honest(unit, seed)[seed : seed + size])) == []


def test_blanks_and_quotations_of_the_statement_are_not_listed():
    statement = max((cell.source for cell in unit_of(ONE).masters[0].released.cells), key=len)
    assert listed(ONE, authors([{}, {}, {"razon_1h": statement}, {"razon_1h": statement}])) == []


@pytest.mark.slow
@pytest.mark.parametrize("name", UNITS)
@pytest.mark.parametrize("has_markers", [True, False])
def test_the_teachers_notebook_is_listed_but_two_who_have_it_are_no_pair(
    name, has_markers, tmp_path
):
    unit = unit_of(name)
    notebook = source_of(name) if has_markers else solved(unit.masters[0])
    nbformat.write(notebook, tmp_path / f"{name}.ipynb")
    written = prepare(CourseFolder.at(ROOT), unit, tmp_path, tuple).written
    (alone,) = find_copies(unit, [Author("a", "Muestra A", written)])
    assert alone.students == ("a",)
    assert has_markers == any(seen.note.code == "model_markers" for seen in alone.evidence)
    assert listed(name, [Author(id, f"Muestra {id}", written) for id in "ab"]) == [("a",), ("b",)]


def test_the_model_answers_are_seen_through_rewording():
    copy = author("copy", pool(SIX)["model_reworded"])
    assert listed(SIX, [*authors(honest(SIX)), copy]) == [("copy",)]


def test_the_model_code_tells_without_its_prose():
    copy = author("copy", model(ONE) | {"razon_1h": "El B."})
    assert listed(ONE, [*authors(honest(ONE)), copy]) == [("copy",)]


@pytest.mark.parametrize(("unit", "source"), [(ONE, 0), (ONE, 2), (ONE, 3), (SIX, 0), (SIX, 1)])
def test_a_classmates_work_is_seen_through_renaming_and_rewording(unit, source):
    students = honest(unit)
    copy = author("copy", renamed(students[source]) | reworded(unit, source))
    assert listed(unit, [*authors(students), copy]) == [(f"{source:03}", "copy")]


@pytest.mark.parametrize(
    ("cell", "code", "what", "shared"),
    [
        ("respuesta_1g", COMMENTED, "comments", "esto revienta"),
        ("respuesta_1c", ODDLY_NAMED, "variable names", "pachuchos"),
        ("respuesta_1e", ODDLY_WRONG, "fails its tests", "c.pop"),
    ],
)
def test_one_odd_cell_is_enough(cell, code, what, shared):
    failed = frozenset({"prueba_1e_dos_clases"})
    (match,) = with_two_more(*(replace(author(id, {cell: code}), failed=failed) for id in "ab"))
    evidence = match.evidence[0]
    assert (match.students, evidence.cell, evidence.left) == (("a", "b"), cell, code)
    assert what in str(evidence.note)
    assert any(shared in part for part in evidence.shared)


@pytest.mark.parametrize(
    ("id", "holders", "pairs"),
    [("9f3c2a71", 2, 1), ("xK3_pQ9zLm2A", 3, 3), ("cell-12", 2, 0), ("9f3c2a71", 20, 0)],
)
def test_a_random_cell_id_tells_when_few_have_it(id, holders, pairs):
    people = [author(f"{n:03}", {}, cell_ids=[id] if n < holders else []) for n in range(24)]
    assert len(listed(ONE, people)) == pairs


@pytest.mark.parametrize(
    ("file", "text", "is_listed"),
    [
        ("01_matriz_confusion_MuestraAlfa.ipynb", "", True),
        ("a.ipynb", "Nombre: MUESTRA ÁLFA", True),
        ("a.ipynb", "Hecho por Muestra Alfa", True),
        ("muestra_beta.ipynb", "Muestra Beta", False),
        ("a.ipynb", "Me lo explicó Muestra Alfa.", False),
    ],
)
def test_a_classmates_name_tells_unless_it_is_a_mention(file, text, is_listed):
    written = StudentCells([OwnCell(ONE, "", "markdown", text)], file_names=[file])
    people = [Author("a", "Muestra Alfa", StudentCells([])), Author("b", "Muestra Beta", written)]
    assert listed(ONE, people) == ([("a", "b")] if is_listed else [])


@pytest.mark.parametrize(
    ("names", "kind", "text", "is_listed"),
    [
        (TEAMS, "code", 'print("Grupo 1")', False),
        (TEAMS, "code", "grupo_1 = [1, 2]\ngrupo_1", False),
        (TEAMS, "code", "# Grupo 1\na = 1\n# Grupo 2\nb = 2", False),
        (TEAMS, "markdown", "Grupo 1: tiene más enfermos.", False),
        (TEAMS, "file", "tarea_1_grupo_2.ipynb", False),
        (("Grupo A", "Grupo B"), "code", 'print("Grupo A")', False),
        (("Grupo II", "Grupo III"), "code", 'print("Grupo II")', False),
        (LOGINS, "code", "dic_10s = {}", False),
        (LOGINS, "code", "s10 = s[10]", False),
        (LOGINS, "file", "prueba_10s.ipynb", False),
        (TEAMS, "file", "tarea_Grupo1.ipynb", True),
        (TEAMS, "markdown", "# Grupo 1", True),
        (TEAMS, "markdown", "**Autores:** Grupo 1", True),
        (LOGINS, "file", "s10_tarea.ipynb", True),
        (LOGINS, "code", "# Hecho por s10\nx = 1", True),
        (LOGINS, "code", 'NAME = "s10"', True),
        (("Muestra Alfa 2", "Muestra Beta 3"), "code", 'print("Muestra Alfa")', True),
    ],
)
def test_a_numbered_name_tells_only_where_it_signs_the_work(names, kind, text, is_listed):
    written = StudentCells([OwnCell(ONE, "", kind, text)])
    if kind == "file":
        written = StudentCells([], file_names=[text])
    people = [Author("a", names[0], StudentCells([])), Author("b", names[1], written)]
    assert listed(ONE, people) == ([("a", "b")] if is_listed else [])


def test_a_ring_does_not_hide_the_member_who_rewords():
    students = honest(ONE)
    ring = [author(f"r{n}", students[0]) for n in range(6)]
    ring.append(author("reworded", renamed(students[0]) | reworded(ONE, 0)))
    members = ["000", *(member.id for member in ring)]
    assert set(listed(ONE, authors(students) + ring)) == set(combinations(members, 2))


def test_a_crowd_with_one_file_is_listed_against_its_first():
    assert listed(ONE, authors(honest(ONE)[:1] * 300)) == [
        ("000", f"{n:03}") for n in range(1, 300)
    ]


@pytest.mark.slow
@seeded
@given(st.integers(0, 99), st.integers(0, 7), st.randoms(use_true_random=True))
def test_neither_the_order_of_authors_nor_renaming_changes_who_is_listed(seed, source, random):
    students = honest(SIX, seed)
    people = authors([*students, students[source], model(SIX)])
    matches = find_copies(unit_of(SIX), people)
    assert find_copies(unit_of(SIX), random.sample(people, len(people))) == matches
    disguised = authors([*students, renamed(students[source]), renamed(model(SIX))])
    expected = {(f"{source:03}", "008"), ("009",)}
    assert set(listed(SIX, disguised)) == {match.students for match in matches} == expected


@seeded
@given(st.text(), st.sampled_from(["code", "markdown"]))
def test_whatever_is_highlighted_is_in_the_text(noise, kind):
    cell = OwnCell(ONE, "", kind, f"{COMMENTED}\n{noise}")
    (match,) = find_copies(unit_of(ONE), [author("a", {}, cell), author("b", {}, cell)])
    parts = [part for evidence in match.evidence for part in evidence.shared]
    assert parts
    assert all(part and part in cell.text for part in parts)
