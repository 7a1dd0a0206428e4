"""Each repair, judged by running the rebuilt cells and seeing which tests pass."""

import contextlib
import copy
import io
from pathlib import Path

import nbformat
import nbgrader
import pytest

from course.notebook import cells
from course.rebuild import rebuild
from tests.rebuild.edits import index_of, new_cell, retype, solved, use_windows_line_ends
from tests.rebuild.masters import graded_cell, plain_unit, small_cells, small_unit, unit_of

MASTER = small_unit().masters[0]
PROBLEM1, PROBLEM2 = plain_unit().masters
RAISE = MASTER.released.cells[3].source.split("\n")[-1]
RIGHT = "def doble(x):\n    return x + x"
WRONG = "def doble(x):\n    return 2"


class Submission:
    def __init__(self, master=MASTER, leave=()):
        self.master = master
        self.notebook = solved(master, leave)

    def at(self, name):
        ids = [cell.get("id") for cell in self.notebook.cells]
        return ids.index(name) if name in ids else index_of(self.notebook, name)

    def __getitem__(self, name):
        return self.notebook.cells[self.at(name)]

    def add(self, source, *, after, kind="code"):
        self.notebook.cells.insert(self.at(after) + 1, new_cell(source, kind))

    def duplicate(self, name, source):
        duplicate = copy.deepcopy(self[name])
        duplicate.update(source=source, id="copy")
        self.notebook.cells.insert(self.at(name) + 1, duplicate)

    def strip(self):
        for cell in self.notebook.cells:
            cell.metadata = {}
            cell.pop("id", None)

    def grade(self, master=None):
        """The tests that fail, and how loudly the teacher is told."""
        rebuilt = rebuild(master or self.master, self.notebook)
        nbformat.validate(rebuilt.notebook)
        self.cells, self.notes = rebuilt.notebook.cells, rebuilt.notes
        self.answers = {cells.grade_id(c): c.source for c in self.cells if cells.is_answer(c)}
        failed, namespace = [], {}
        for cell in self.cells:
            try:
                with contextlib.redirect_stdout(io.StringIO()):
                    exec(cell.source if cell.cell_type == "code" else "", namespace)
            except Exception:
                failed += [cells.grade_id(cell)] if cells.is_test(cell) else []
        if any(note.needs_review for note in self.notes):
            return failed, "review"
        return failed, "noted" if self.notes else "silent"


def test_harmless_extra_cells_are_kept_in_place_without_a_note():
    work = Submission()
    work.add("print(doble(3))\nunos = 0", after="prueba_1b")
    work.add("Mis apuntes", after="datos", kind="markdown")
    assert work.grade() == ([], "silent")
    assert [cell.source for cell in work.cells if "nbgrader" not in cell.metadata][
        1
    ] == "Mis apuntes"


def test_windows_line_ends_are_no_edit():
    work = Submission()
    use_windows_line_ends(work.notebook, MASTER, None)
    assert work.grade() == ([], "silent")


def test_only_text_and_raster_pictures_come_from_the_student():
    work = Submission()
    work.notebook.metadata.kernelspec.name = "other"
    work["razon_1d"].attachments = {
        "a.png": {"image/png": "AAAA"},
        "b.svg": {"image/svg+xml": "AAAA"},
        "c.png": {"image/png": '"><script>'},
    }
    work["respuesta_1a"].metadata.update(tags=["skip-execution"], course={"origin": "teacher"})
    work["prueba_1a"].outputs = [nbformat.v4.new_output("stream", text="ok")]
    work.add("<script>", after="cierre", kind="raw")
    work.notebook.cells[-1].metadata.nbgrader = {"grade": True, "grade_id": "mine", "points": 9}
    rebuilt = rebuild(MASTER, work.notebook).notebook
    assert rebuilt.metadata == MASTER.graded.metadata
    assert rebuilt.cells[12].attachments == {"a.png": {"image/png": "AAAA"}}
    assert rebuilt.cells[3].metadata == MASTER.graded.cells[3].metadata | {
        "course": {"origin": "student"}
    }
    assert rebuilt.cells[4].outputs == []
    assert rebuilt.cells[-1].metadata == {"course": {"origin": "student"}}
    assert rebuilt.cells[-1].cell_type == "markdown"


@pytest.mark.parametrize(
    "junk", [None, 3, "x", [], {"nbgrader": 3}, {"nbgrader": {"checksum": ""}}]
)
def test_metadata_of_any_shape_is_survived(junk):
    work = Submission()
    for cell in work.notebook.cells:
        cell.update(metadata=junk, id=junk, attachments=junk, execution_count=junk)
    assert work.grade() == ([], "noted")


@pytest.mark.parametrize("source", ["\0", "(" * 9000, "1" + "+1" * 9000, "'\ud800'", "x" * 300_000])
def test_code_that_python_cannot_read_harms_nothing_else(source):
    work = Submission()
    work.add(source, after="cierre")
    assert work.grade() == ([], "silent")


class TestCopiesOfAnAnswer:
    def test_the_copy_with_work_wins(self):
        work = Submission(leave=["respuesta_1b"])
        work.duplicate("respuesta_1b", RIGHT)
        assert work.grade() == ([], "noted")

    def test_a_stub_with_a_remark_is_no_rival(self):
        work = Submission()
        work.duplicate("respuesta_1b", f"{MASTER.released.cells[6].source}\n# Por si acaso")
        assert work.grade() == ([], "noted")

    def test_of_two_versions_the_last_run_wins_and_needs_review(self):
        work = Submission()
        work.duplicate("respuesta_1b", WRONG)
        assert work.grade() == (["prueba_1b"], "review")
        work["respuesta_1b"].execution_count = 9
        assert work.grade() == ([], "review")

    def test_a_split_cell_runs_whole(self):
        work = Submission()
        work["respuesta_1a"].source = "unos = 3"
        work.duplicate("respuesta_1a", "ceros = 4 - unos")
        assert work.grade() == ([], "noted")

    def test_a_copy_overwritten_with_another_answer_is_that_answer(self):
        work = Submission(leave=["respuesta_1c"])
        work.duplicate("respuesta_1b", "# Respuesta 1.C\ndef mitad(x):\n    return x / 2")
        assert work.grade() == ([], "noted")

    def test_swapped_grade_ids_do_not_swap_the_answers(self):
        work = Submission()
        b, c = work["respuesta_1b"], work["respuesta_1c"]
        b.metadata, c.metadata = c.metadata, b.metadata
        assert work.grade() == ([], "noted")

    @pytest.mark.parametrize("same_cell", [False, True])
    def test_a_stub_below_does_not_replace_the_function(self, same_cell):
        work = Submission()
        stub = f"def doble(x):\n    # por hacer\n    {RAISE}"
        if same_cell:
            work["respuesta_1b"].source += f"\n\n{stub}"
        else:
            work.add(stub, after="respuesta_1b")
        assert work.grade() == ([], "noted")


class TestTheStubsRaise:
    @pytest.mark.parametrize(
        "body",
        [
            f"{RAISE}\n    return 2 * x",
            f"y = 2 * x\n    {RAISE}\n    return y",
            "raise NotImplementedError\n    return 2 * x",
        ],
    )
    def test_is_removed_from_before_their_code(self, body):
        work = Submission()
        work["respuesta_1b"].source = f"def doble(x):\n    {body}"
        assert work.grade() == ([], "noted")

    @pytest.mark.parametrize(
        "body", [f"return 2 * x\n    {RAISE}", f"if x < 0:\n        {RAISE}\n    return 2 * x"]
    )
    def test_stays_where_it_does_no_harm(self, body):
        work = Submission()
        work["respuesta_1b"].source = f"def doble(x):\n    {body}"
        assert work.grade() == ([], "silent")
        assert RAISE in work.answers["respuesta_1b"]

    def test_is_found_among_ipython_magics(self):
        work = Submission()
        work["respuesta_1a"].source = f"%matplotlib inline\n{RAISE}\n!ls\nunos, ceros = 3, 1"
        work.grade()
        assert work.answers["respuesta_1a"] == "%matplotlib inline\n!ls\nunos, ceros = 3, 1"

    def test_a_stub_with_lines_deleted_is_still_not_attempted(self):
        work = Submission()
        work["respuesta_1b"].source = "def doble(x):\n\n"
        assert work.grade() == (["prueba_1b"], "silent")
        assert work.answers["respuesta_1b"] == MASTER.graded.cells[6].source


class TestAnAnswerElsewhere:
    @pytest.mark.parametrize(
        "after", ["datos", "enunciado-b", "respuesta_1b", "prueba_1b", "cierre"]
    )
    def test_a_function_in_a_new_cell(self, after):
        work = Submission(leave=["respuesta_1b"])
        work.add(RIGHT, after=after)
        assert work.grade() == ([], "noted")
        assert work.answers["respuesta_1b"] == RIGHT

    @pytest.mark.parametrize("name", ["preparacion", "respuesta_1a", "prueba_1b", "leccion"])
    def test_a_function_added_to_another_cell(self, name):
        work = Submission(leave=["respuesta_1b"])
        work[name].source += f"\n{RIGHT}"
        assert work.grade() == ([], "noted")

    def test_a_comment_in_the_stub_does_not_hide_it(self):
        work = Submission(leave=["respuesta_1b"])
        work["respuesta_1b"].source += "\n# Está abajo"
        work.add(RIGHT, after="prueba_1b")
        assert work.grade() == ([], "noted")

    def test_the_last_of_several_versions_needs_review(self):
        work = Submission(leave=["respuesta_1b"])
        work.add(WRONG, after="prueba_1b")
        work.add(RIGHT, after="cierre")
        assert work.grade() == ([], "review")

    def test_a_later_version_of_an_attempted_answer_needs_review(self):
        work = Submission()
        work.add(WRONG, after="prueba_1b")
        assert work.grade() == ([], "review")

    def test_variables_in_steps_below_the_test(self):
        work = Submission(leave=["respuesta_1a"])
        for step in reversed(["total = len(notas)", "unos = sum(notas)", "ceros = total - unos"]):
            work.add(step, after="prueba_1a")
        assert work.grade() == ([], "noted")

    def test_a_variable_built_up_over_cells(self):
        work = Submission(leave=["respuesta_1a"])
        for step in reversed(["unos = ceros = 0", "unos += 3", "ceros += 1"]):
            work.add(step, after="prueba_1a")
        assert work.grade()[0] == []

    def test_the_rest_of_an_answer_below_the_test(self):
        work = Submission()
        work["respuesta_1a"].source = "unos = 3"
        work.add("ceros = 4 - unos", after="prueba_1a")
        assert work.grade() == ([], "noted")

    def test_a_list_filled_in_the_cell_after_the_one_that_makes_it(self):
        before = small_cells()
        before[3].source = before[3].source.replace("sum(notas)", "[1, 1, 1]")
        before[4].source = "assert unos == [1, 1, 1]"
        work = Submission(unit_of(before).masters[0], ["respuesta_1a"])
        work.add("unos.extend([1] * 3)", after="prueba_1a")
        work.add("unos = []", after="prueba_1a")
        assert work.grade() == ([], "noted")

    def test_the_stubs_given_code_stays(self):
        before = small_cells()
        before[3].source = before[3].source.replace("### BEGIN", "total = 4\n### BEGIN")
        before[3].source += "\nsuma = unos + ceros"
        before[4].source += "\nassert suma == 4"
        work = Submission(unit_of(before).masters[0], ["respuesta_1a"])
        work.add("unos = 3\nceros = total - unos", after="prueba_1a")
        assert work.grade() == ([], "noted")

    def test_a_second_try_at_a_variable_below_the_test_needs_review(self):
        work = Submission()
        work["respuesta_1a"].source = "unos, ceros = 1, 3"
        work.add("unos, ceros = 3, 1", after="prueba_1a")
        assert work.grade() == (["prueba_1a"], "review")

    def test_a_version_above_that_they_ran_last_needs_review(self):
        work = Submission()
        work["respuesta_1b"].update(source=WRONG, execution_count=3)
        work.add(RIGHT, after="enunciado-b")
        work.notebook.cells[work.at("enunciado-b") + 1].execution_count = 4
        assert work.grade() == (["prueba_1b"], "review")

    def test_one_buried_inside_the_test_needs_review(self):
        work = Submission(leave=["respuesta_1a"])
        work["prueba_1a"].source = "def _():\n    unos, ceros = 3, 1\n    assert unos + ceros == 4"
        assert work.grade() == (["prueba_1a"], "review")

    @pytest.mark.parametrize("swallowed", [1, 2, 3])
    def test_merged_cells(self, swallowed):
        work = Submission()
        for _ in range(swallowed):
            merged = work.notebook.cells.pop(work.at("respuesta_1b") + 1)
            work["respuesta_1b"].source += f"\n\n{merged.source}"
        assert work.grade() == ([], "noted")

    def test_scratch_work_is_not_taken_for_an_answer(self):
        work = Submission(leave=["respuesta_1b"])
        work.add("print(2 * 4)", after="respuesta_1b")
        assert work.grade() == (["prueba_1b"], "silent")
        assert work.answers["respuesta_1b"] == MASTER.graded.cells[6].source

    def test_code_in_a_markdown_fence(self):
        work = Submission()
        retype(work["respuesta_1b"], "markdown")
        work["respuesta_1b"].source = f"Mi función:\n```python\n{RIGHT}\n```"
        assert work.grade() == ([], "noted")

    def test_a_deleted_answer_is_noted(self):
        work = Submission()
        del work.notebook.cells[work.at("respuesta_1b")]
        assert work.grade() == (["prueba_1b"], "noted")
        assert "respuesta_1b" in str(work.notes[0])


class TestWhatAnAnswerNeeds:
    @pytest.mark.parametrize("name", ["extra", "prueba_1b", "respuesta_1c", "leccion"])
    def test_a_helper_further_down_comes_forward_with_its_own_needs(self, name):
        work = Submission()
        work["respuesta_1b"].source = "def doble(x):\n    return por(x)"
        helper = "\ndef por(x):\n    return x * FACTORES['dos']"
        work.add("FACTORES = {}\nFACTORES['dos'] = 2\nprint(1 / 0)", after="cierre")
        if name == "extra":
            work.add(helper, after="cierre")
        else:
            work[name].source += helper
        assert work.grade() == ([], "noted")

    def test_a_helper_that_is_in_time_needs_no_repair(self):
        work = Submission()
        work["respuesta_1b"].source = "def doble(x):\n    return por(x)"
        work.add("def por(x):\n    return 2 * x", after="respuesta_1b")
        assert work.grade() == ([], "silent")

    def test_a_later_lesson_lends_its_imports_but_not_its_results(self):
        work = Submission()
        work["respuesta_1b"].source = "def doble(x):\n    return operator.mul(2, x)"
        assert work.grade() == ([], "noted")
        work["respuesta_1a"].source = "unos, ceros = 2 * ejemplo, 1"
        assert work.grade()[0] == ["prueba_1a"]

    def test_a_star_import_further_down(self):
        work = Submission()
        work["respuesta_1b"].source = "def doble(x):\n    return mul(2, x)"
        work.add("from operator import *", after="cierre")
        assert work.grade() == ([], "noted")


class TestEditsToTheTeachersCells:
    @pytest.mark.parametrize(
        ("name", "told"), [("datos", "silent"), ("preparacion", "noted"), ("prueba_1b", "noted")]
    )
    def test_an_added_import_runs(self, name, told):
        work = Submission()
        work[name].source = f"from operator import mul\n{work[name].source}"
        work["respuesta_1b"].source = "def doble(x):\n    return mul(2, x)"
        assert work.grade() == ([], told)

    @pytest.mark.parametrize(
        "source",
        ["import no_instalado\nimport statistics\nnotas = [1, 0, 1, 1]", "", "notas = [1,"],
    )
    def test_a_broken_lesson_cell_costs_nothing(self, source):
        work = Submission()
        work["datos"].source = source
        assert work.grade()[0] == []

    def test_changed_data_runs_as_it_did_for_them_and_needs_review(self):
        work = Submission()
        work["datos"].source = "notas = '1011'"
        work["respuesta_1a"].source = "unos, ceros = notas.count('1'), notas.count('0')"
        assert work.grade() == ([], "review")

    def test_a_path_on_their_own_disk_falls_back_on_the_original(self):
        work = Submission()
        work["datos"].source = "notas = open('C:/no/existe.csv')"
        assert work.grade() == ([], "review")

    def test_playing_with_an_example_is_no_ones_concern(self):
        work = Submission()
        work["leccion"].source = "ejemplo = 7 / 2"
        assert work.grade() == ([], "silent")

    @pytest.mark.parametrize(
        "edit", ["assert True", "doble = lambda x: 2 * x\nassert doble(1) == 2"]
    )
    def test_an_edited_test_never_counts(self, edit):
        work = Submission()
        work["respuesta_1b"].source = WRONG
        work["prueba_1b"].source = edit
        assert work.grade()[0] == ["prueba_1b"]
        assert "prueba_1b: the test was edited" in str(work.notes[0])

    def test_a_cell_of_data_copied_to_start_afresh_runs_again(self):
        work = Submission()
        work.add(work["datos"].source, after="enunciado-a")
        work.add("notas.clear()", after="datos")
        assert work.grade() == ([], "silent")


class TestWrittenAnswers:
    @pytest.mark.parametrize(
        ("source", "kind", "after", "told"),
        [
            ("Se anulan.", "markdown", "razon_1d", "review"),
            ("Se anulan.", "markdown", "enunciado-d", "review"),
            ("# Se anulan.", "code", "razon_1d", "review"),
            ('"""Se anulan."""', "code", "razon_1d", "review"),
            ("Se anulan.", "code", "razon_1d", "review"),
            ("1.D) Se anulan.", "markdown", "cierre", "review"),
            ("**Respuesta 1.D (razón)** Se anulan.", "markdown", "cierre", "noted"),
        ],
    )
    def test_in_a_new_cell(self, source, kind, after, told):
        work = Submission(leave=["razon_1d"])
        work.add(source, after=after, kind=kind)
        assert work.grade() == ([], told)
        assert work.answers["razon_1d"].endswith("Se anulan.")

    @pytest.mark.parametrize("separator", [" ", "\n\n"])
    def test_in_the_question(self, separator):
        work = Submission(leave=["razon_1d"])
        work["enunciado-d"].source += f"{separator}Se anulan."
        assert work.grade() == ([], "review")
        assert work.answers["razon_1d"] == "Se anulan."

    def test_far_away_is_pointed_out(self):
        work = Submission(leave=["razon_1d"])
        work.add("Una operación deshace la otra. " * 6, after="cierre", kind="markdown")
        assert work.grade() == ([], "review")
        assert work.answers["razon_1d"] == MASTER.graded.cells[12].source


class TestAnEarlierRelease:
    def old(self, change, *, stamped=False, leave=()):
        """Work on a release that differed from today's by `change`."""
        before = small_cells()
        change(before)
        work = Submission(unit_of(before).masters[0], leave)
        for cell in [] if stamped else work.notebook.cells:
            cell.metadata.pop("course", None)
        return work

    def test_a_fixed_test_and_locked_cell_are_not_their_edits(self):
        def change(before):
            before[0].source += "\nsum = len"
            before[7].source = before[7].source.replace("== 2", "== 3")

        assert self.old(change).grade(MASTER) == ([], "silent")

    def test_an_old_stub_is_not_an_attempt(self):
        def change(before):
            before[6].source = before[6].source.replace("El doble.", "Dobla.")

        work = self.old(change, leave=["respuesta_1b"])
        assert work.grade(MASTER) == (["prueba_1b"], "silent")
        assert work.answers["respuesta_1b"] == MASTER.graded.cells[6].source

    @pytest.mark.parametrize(
        ("stamped", "test_fixed_too", "expected"),
        [
            (True, False, ([], "silent")),
            (False, True, ([], "review")),
            (False, False, (["prueba_1a"], "review")),
        ],
    )
    def test_a_fix_to_an_unlocked_cell_wins_where_that_can_be_told(
        self, stamped, test_fixed_too, expected
    ):
        def change(before):
            before[1].source = "notas = [0, 0, 0, 0]"
            before[2].source = "Cuenta los unos y los ceros."
            if test_fixed_too:
                before[7].source = before[7].source.replace("== 2", "== 3")

        assert self.old(change, stamped=stamped).grade(MASTER) == expected

    def test_an_import_that_the_teacher_has_since_dropped_still_serves(self):
        def change(before):
            before[0].source += "\nfrom operator import mul"

        work = self.old(change)
        work["respuesta_1b"].source = "def doble(x):\n    return mul(2, x)"
        assert work.grade(MASTER) == ([], "noted")

    def test_their_edit_of_a_stamped_cell_stays_theirs(self):
        def change(before):
            before[7].source = before[7].source.replace("== 2", "== 3")

        work = self.old(change, stamped=True)
        work["datos"].source = "notas = '1011'"
        work["respuesta_1a"].source = "unos, ceros = notas.count('1'), notas.count('0')"
        assert work.grade(MASTER) == ([], "review")

    def test_a_new_exercise_is_unanswered_and_a_removed_test_is_gone(self):
        def change(before):
            before[7].metadata.nbgrader.grade_id = before[7].id = "retirada"
            before[7].source = "del doble"
            del before[9:11]

        work = self.old(change)
        assert work.grade(MASTER) == (["prueba_1c"], "noted")
        assert [str(note) for note in work.notes] == [
            "No answer to respuesta_1c: their copy is from an earlier release."
        ]


class TestAPlainAssignment:
    @pytest.mark.parametrize("master", [PROBLEM1, PROBLEM2], ids=["problem1", "problem2"])
    @pytest.mark.parametrize("leave", [[], ["part-a", "squares"], ["sum_of_squares_equation"]])
    def test_with_no_metadata_at_all(self, master, leave):
        work = Submission(master, leave)
        failed, _ = work.grade()
        expected = [cell.source for cell in work.cells]
        work.strip()
        assert work.grade()[0] == failed
        assert [cell.source for cell in work.cells] == expected

    @pytest.mark.parametrize("addition", ["", "\nprint('mine')"])
    def test_a_copy_of_a_test_does_not_run(self, addition):
        work = Submission(PROBLEM1)
        name = "sum_of_squares_uses_squares"
        work.duplicate(name, work[name].source + addition)
        assert work.grade()[0] == []
        assert sum("del squares" in cell.source for cell in work.cells) == 1

    def test_code_marked_by_hand_in_a_new_cell(self):
        work = Submission(PROBLEM1, ["sum_of_squares_application"])
        work.add("print(sum_of_squares(4))", after="sum_of_squares_application")
        assert work.grade() == ([], "review")
        assert work.answers["sum_of_squares_application"] == "print(sum_of_squares(4))"

    def test_a_written_answer_turned_to_code(self):
        work = Submission(PROBLEM2)
        expected = work["part-a"].source
        retype(work["part-a"], "code")
        assert work.grade() == ([], "noted")
        assert work.answers["part-a"] == expected

    def test_nbgraders_sample_student(self):
        guide = Path(nbgrader.__file__).parent / "docs/source/user_guide"
        work = Submission(PROBLEM1)
        work.notebook = nbformat.read(guide / "submitted/hacker/ps1/problem1.ipynb", 4)
        failed, told = work.grade()
        assert (failed, told != "review") == ([], True)


def test_a_raise_of_their_own_that_is_alone_in_its_block_stays():
    work = Submission()
    guarded = 'def doble(x):\n    if x < 0:\n        raise NotImplementedError("negativo")\n'
    work["respuesta_1b"].source = guarded + "    return 2 * x"
    assert work.grade() == ([], "silent")


def test_an_answer_merged_with_its_statement_is_graded():
    work = Submission()
    statement = work.notebook.cells.pop(work.at("enunciado-b"))
    work["respuesta_1b"].source = f"{statement.source}\n\n{RIGHT}"
    assert work.grade() == ([], "noted")


def test_a_second_version_in_a_later_answers_cell_needs_review():
    work = Submission()
    work["respuesta_1b"].source = WRONG
    work["respuesta_1c"].source += f"\n{RIGHT}"
    assert work.grade() == (["prueba_1b"], "review")


def one_exercise(answer, test):
    code = nbformat.v4.new_code_cell
    model = f"### BEGIN SOLUTION\n{answer}\n### END SOLUTION"
    exercise = [
        code('table = {"mm": 20}', id="data"),
        graded_cell(code, "answer", model, solution=True),
        graded_cell(code, "test", test, grade=True, points=1),
    ]
    return unit_of([*exercise, *small_cells()[5:8]]).masters[0]


def test_a_choice_made_again_at_the_end_needs_review():
    work = Submission(one_exercise('choice = "c"', 'assert choice == "c"'))
    work["answer"].source = 'choice = "a"'
    work.add('choice = "c"', after="prueba_1b")
    assert work.grade() == (["test"], "review")


IN_PLACE = 'table["cm"] = table["mm"] / 10'
TABLE = one_exercise(IN_PLACE, 'assert table["cm"] == 2')


@pytest.mark.parametrize(
    ("after", "kind", "expected"),
    [
        ("data", "code", ([], "noted")),
        ("answer", "code", ([], "noted")),
        ("answer", "markdown", ([], "review")),
        ("test", "code", ([], "review")),
        ("prueba_1b", "code", (["test"], "review")),
    ],
)
def test_an_answer_that_only_changes_data_is_found_outside_its_cell(after, kind, expected):
    work = Submission(TABLE, leave=["answer"])
    work.add(IN_PLACE, after=after, kind=kind)
    assert work.grade() == expected


def test_an_answer_that_only_changes_data_is_found_in_its_test():
    work = Submission(TABLE, leave=["answer"])
    work["test"].source = f"{IN_PLACE}\n{work['test'].source}"
    assert work.grade() == ([], "review")


def test_an_answer_that_only_changes_data_needs_no_metadata():
    work = Submission(TABLE)
    work.strip()
    assert work.grade() == ([], "noted")


@pytest.mark.parametrize(("below", "told"), [(IN_PLACE, "review"), ("table.keys()", "silent")])
def test_changing_the_data_again_below_the_test_needs_review(below, told):
    work = Submission(TABLE)
    work["answer"].source = 'table["cm"] = 0'
    work.add(below, after="test")
    assert work.grade() == (["test"], told)
