"""What a test cell earns, and what the executed notebook holds."""

import json
import pickle

import nbformat
import pytest
from nbgrader.utils import determine_grade

from course.run import limits
from tests.run.notebooks import check, errors, flagged, job, printed, student, teacher, told


def test_plain_tests_earn_what_nbgrader_would_give(run):
    outcome = run(
        student("def double(x): return 2 * x"),
        check("right", "assert double(2) == 4", 2),
        check("wrong", "assert double(2) == 5", 2),
        check("arrays", "import numpy.testing as t\nt.assert_allclose(double(1.5), 3)", 2),
        check("partial", "double(0.25)", 2),
        check("zero", "double(0)", 2),
        check("true", "double(1) == 2", 2),
        check("text", "'well done'", 2),
        check("comment", "# Nothing to check.", 2),
        check("blank", "", 2),
        check("syntax", "assert (", 2),
        check("captured", "%%capture\nassert False", 2),
        check("timed", "%%time\nassert False", 2),
    )
    assert list(outcome.points.values()) == [2, 0, 2, 0.5, 0, 2, 2, 2, 2, 0, 0, 0]
    assert [determine_grade(c)[0] for c in outcome.notebook.cells[1:]] == [*outcome.points.values()]
    assert outcome.notes == []


@pytest.mark.parametrize(
    "source",
    [
        "1 == 2",
        "import numpy as np\nnp.array([1, 2]).sum() == 0",
        "raise SystemExit(0)",
        "raise KeyboardInterrupt",
        "raise ExceptionGroup('both', [AssertionError()])",
        "%no_such_magic",
        "class Mute(Exception):\n    def __str__(self): raise ValueError\nraise Mute",
    ],
)
def test_a_failure_that_leaves_no_error_output_earns_nothing(run, source):
    outcome = run(check("failing", source), check("next", "pass"))
    assert outcome.points == {"failing": 0, "next": 1}
    assert errors(outcome.notebook.cells[0])


def test_odd_endings_are_pointed_out(run):
    false = run(check("a", "False"))
    assert "ended in False" in told(false)
    too_much = run(check("a", "7", 2), check("b", "import numpy\nnumpy.float32(0.5)"))
    assert too_much.points == {"a": 2, "b": 0.5}
    assert flagged(too_much)


def test_warnings_and_tags_change_nothing(run):
    skipped, expected = check("skipped", "assert False"), check("expected", "assert False")
    skipped.metadata.tags = ["skip-execution"]
    expected.metadata.tags = ["raises-exception"]
    outcome = run(
        student("import sys, warnings\ndef f(): warnings.warn('w'); print('e', file=sys.stderr)"),
        check("noisy", "f()"),
        skipped,
        expected,
    )
    assert outcome.points == {"noisy": 1, "skipped": 0, "expected": 0}


def test_the_patterns_in_nbgraders_manual_work(run):
    outcome = run(
        teacher("import builtins, io, sys\nfrom unittest.mock import patch"),
        student(
            """
            def squares(n): return [i * i for i in range(1, n + 1)]
            def total(n): return sum(squares(n))
            def greet(): print("hola", input())
            """
        ),
        check(
            "uses",
            """
            original = squares
            del squares
            try:
                total(1)
            except NameError:
                pass
            else:
                raise AssertionError
            finally:
                squares = original
            """,
        ),
        check(
            "mocked",
            """
            with patch("builtins.input", return_value="tú"), patch("builtins.print") as shown:
                greet()
            shown.assert_called_once_with("hola", "tú")
            """,
        ),
        check("left_patched", "import math\nmath.isclose = lambda a, b: abs(a - b) < 1"),
        check("still_patched", "assert math.isclose(total(2), 5.5)"),
        check("mode", "import os\nassert os.environ['NBGRADER_EXECUTION'] == 'autograde'"),
    )
    assert set(outcome.points.values()) == {1}
    assert outcome.notes == []


def test_our_own_checks_keep_their_message(run):
    outcome = run(
        teacher("import helpers"),
        student("def doble(x): return x + 2"),
        *(
            check(
                name,
                f"@helpers.comprobar('1')\ndef _(p):\n    p.llamar(doble, {x}).debe_ser({2 * x})",
            )
            for name, x in (("two", 2), ("three", 3))
        ),
    )
    assert outcome.points == {"two": 1, "three": 0}
    (error,) = outcome.notebook.cells[-1].outputs
    assert error.ename == "RespuestaIncorrecta"
    assert "doble(3)" in error.evalue


@pytest.mark.parametrize("magic", ["", "%matplotlib inline", "%matplotlib qt"])
def test_figures_are_pictures(run, magic):
    outcome = run(student(f"{magic}\nimport matplotlib.pyplot as plt\nplt.plot([1, 2]);"))
    assert "image/png" in outcome.notebook.cells[0].outputs[-1].data


def test_output_is_capped_and_costs_nothing(run):
    outcome = run(
        student("for i in range(20_000): print('x' * 1000)"),
        student("for i in range(1000): display(i)"),
        student("display({'text/html': 'x' * 30_000_000}, raw=True)"),
        student("raise ValueError('x' * 30_000_000)"),
        student("print('\\ud83d')"),
        *(student("display({'text/html': 'x' * 3_000_000}, raw=True)") for _ in range(9)),
        check("chatty", "print('x' * 30_000_000)"),
        check("failing", "assert False"),
    )
    assert outcome.points == {"chatty": 1, "failing": 0}
    first, second, third, *_, last = outcome.notebook.cells
    assert len(printed(first)) < limits.CELL_TEXT + 100
    assert len(second.outputs) <= limits.CELL_OUTPUTS + 1
    assert all("recortada" in printed(cell) for cell in (first, second, third))
    assert errors(last) == ["AssertionError"]
    assert len(json.dumps(outcome.notebook, ensure_ascii=False).encode()) < limits.NOTEBOOK_OUTPUT


def test_the_job_is_left_alone_and_both_ends_can_be_shipped(runner):
    stale = student("from IPython.display import clear_output\nprint(1)\nclear_output()\n2")
    stale.outputs = [nbformat.v4.new_output("stream", text="from the student's machine")]
    sent = job(stale, student("display(3, display_id=True).update(4)"), student("1 / 0"))
    sent.notebook.metadata.kernelspec = {"name": "ir", "display_name": "R"}
    before = pickle.dumps(sent)
    (outcome,) = runner.run([sent])
    assert pickle.loads(before) == sent
    assert pickle.loads(pickle.dumps(outcome)) == outcome
    nbformat.validate(outcome.notebook)
    shown = [[o.data["text/plain"] for o in c.outputs] for c in outcome.notebook.cells[:2]]
    assert shown == [["2"], ["4"]]


def test_a_teachers_own_helpers_wins(run):
    for files in ({"helpers.py": b"own = 1"}, {"helpers/own.py": b""}):
        outcome = run(
            student("x = 1"),
            check(
                "a",
                "from helpers import own\nimport helpers\nassert 'comprobar' not in dir(helpers)",
            ),
            files=files,
        )
        assert (outcome.points, outcome.notes) == ({"a": 1}, [])
