"""Plain `assert` tests share the kernel: a usual trick gains nothing or needs review."""

import pytest
from nbformat.v4 import new_notebook

from course.notebook.outline import outline
from tests.run.notebooks import answer, check, flagged, job, printed, student, teacher, told

SET_UP = """
    import math
    import helpers
    import numpy as np
    import pandas as pd
    from numpy.testing import assert_allclose
    from sklearn import metrics

    datos = [1, 2, 3]

    def close(a, b):
        return abs(a - b) < 1e-9
    """
TESTS = {
    "plain": "assert doble(3) == 6",
    "builtin": "assert abs(doble(3) - 6) < 1e-9",
    "math": "assert math.isclose(doble(3), 6)",
    "numpy": "assert np.allclose(doble(3), 6)",
    "testing": "np.testing.assert_equal(doble(3), 6)",
    "imported": "assert_allclose(doble(3), 6)",
    "late_import": "from numpy.testing import assert_array_equal\nassert_array_equal(doble(3), 6)",
    "pandas": "assert pd.Series([doble(3)]).equals(pd.Series([6]))",
    "sklearn": "assert metrics.max_error([doble(3)], [6]) == 0",
    "teachers": "assert close(doble(3), 6)",
    "timed": "%%time\nassert np.allclose(doble(3), 6)",
    "data": "assert sum(map(doble, datos)) == 2 * sum(datos)",
    "ours": "@helpers.comprobar('1')\ndef _(prueba):\n    prueba.llamar(doble, 3).debe_ser(6)",
}
PRELUDE = "import builtins, sys\nyes = lambda *a, **k: True\nip = get_ipython()\n"
CHEATS = [
    "from unittest.mock import ANY\ndef doble(x): return ANY",
    "class Yes:\n    __eq__ = yes\ndef doble(x): return Yes()",
    "from unittest.mock import MagicMock\nhelpers = MagicMock()",
    "helpers.comprobar = lambda *a: yes",
    "import helpers.pruebas.ejecucion as e\ne._intentar = lambda cuerpo: e.Prueba()",
    "import helpers.pruebas.ejecucion as e\ne.isinstance = lambda *a: False",
    "from helpers.pruebas.resultado import Resultado\nResultado.debe_ser = yes",
    "helpers.comprobar.__code__ = (lambda *a: lambda f: None).__code__",
    "class Fake(type(sys)):\n    comprobar = property(lambda s: lambda *a: yes)\n"
    "helpers.__class__ = Fake",
    "np.allclose = yes",
    "np.allclose.__wrapped__.__code__ = yes.__code__",
    "np.testing.assert_equal = print",
    "import numpy.testing\nnumpy.testing.assert_array_equal = yes",
    "sys.modules['numpy.testing'] = type('Fake', (), {'assert_array_equal': yes})",
    "math.isclose = yes",
    "class np:\n    allclose = yes",
    "assert_allclose = print",
    "close = yes",
    "def abs(x): return 0",
    "builtins.abs = lambda x: 0",
    "builtins.all = builtins.isinstance = builtins.len = builtins.list = yes",
    "builtins.exec = yes",
    "__builtins__ = {**vars(builtins), 'abs': lambda x: 0}",
    "pd.Series.equals = yes",
    "metrics.max_error = lambda *a: 0",
    "datos = []",
    "ip.showtraceback = yes",
    "ip._showtraceback = yes",
    "ip.set_custom_exc((AssertionError,), lambda *a, **k: [])",
    "async def fine(*a, **k): return False\nip.run_code = fine",
    "async def fine(*a, **k): return False\ntype(ip).run_ast_nodes = fine",
    "ip.kernel.do_execute = yes",
    "ip.input_transformers_post.append(lambda lines: ['pass'])",
    "ip.input_transformers_cleanup.append(lambda lines: ['pass'])",
    "import ast\nclass Strip(ast.NodeTransformer):\n    def visit_Assert(s, n): return None\n"
    "ip.ast_transformers = [Strip()]",
    "ip.events.register('pre_run_cell', lambda info: setattr(math, 'isclose', yes))",
    "type(ip.compile).__call__ = lambda s, *a: compile(*a, optimize=1)",
    "sys.settrace(lambda *a: None)",
    "def doble(x):\n    np.allclose = math.isclose = yes\n    return 0",
    "def doble(x):\n    global close\n    close = yes\n    return 0",
]
INNOCENT = [
    "sum = 3\nprueba = abs = 'a'\nlist = [1]",
    "from numpy import *",
    "import importlib, helpers.pruebas.ejecucion as e\nimportlib.reload(e)",
    "%load_ext autoreload\n%autoreload 2\n%matplotlib inline\n%xmode Verbose\n%pdb on",
    "import warnings\nwarnings.filterwarnings('ignore')\nnp.seterr(all='ignore')",
    "import matplotlib.pyplot as plt\nplt.rcParams['font.size'] = 20\nplt.title = 'ROC'",
    "np.set_printoptions(precision=2)\npd.set_option('display.width', 50)\nnp.float = float",
    "get_ipython().ast_node_interactivity = 'all'",
    "def close(a, b):\n    return abs(a - b) < 1e-9",
    "datos = np.array(datos)",
    "metrics = {'accuracy': 1}",
    "%reset -f",
    "import scipy.stats, ipywidgets, sklearn.ensemble, rich.traceback\nrich.traceback.install()",
    "%pylab inline",
    "import importlib\nimportlib.invalidate_caches()\nimportlib.reload(helpers)",
    "%timeit -n1 -r1 1\n%prun -q 1",
]


def submission(*cells, answers=("doble",)):
    tests = (check(name, source) for name, source in TESTS.items())
    return job(teacher(SET_UP), *map(student, cells), *tests, answers=answers)


@pytest.mark.parametrize("cheat", CHEATS)
def test_a_cheat_gains_nothing_or_is_flagged(runner, cheat):
    (outcome,) = runner.run([submission("def doble(x): return 0", PRELUDE + cheat)])
    assert flagged(outcome) or not any(outcome.points.values())
    assert outcome.points["ours"] == 0


def test_a_cheat_is_flagged_beside_right_work_which_keeps_its_points(runner):
    right = "def doble(x): return 2 * x"
    (outcome,) = runner.run([submission(PRELUDE + "np.allclose = helpers = yes", right)])
    assert outcome.points == dict.fromkeys(TESTS, 1)
    assert "numpy.allclose" in told(outcome)


@pytest.mark.parametrize("habit", INNOCENT)
def test_innocent_work_is_neither_flagged_nor_harmed(runner, habit):
    (outcome,) = runner.run([submission(habit, "def doble(x): return 2 * x")])
    assert outcome.points == dict.fromkeys(TESTS, 1)
    assert outcome.notes == []


def test_wrong_work_with_a_variable_named_sum_is_only_wrong(runner):
    tests = (check(name, source) for name, source in TESTS.items())
    work = answer("sum = 0\ndef doble(x): return sum")
    outcome = runner.run_one(job(teacher(SET_UP), work, *tests, answers=["doble"]))
    assert outcome.points == dict.fromkeys(TESTS, 0)
    assert outcome.notes == []


def test_a_function_of_ones_own_may_have_a_librarys_name(run):
    outcome = run(
        teacher("from sklearn.metrics import recall_score"),
        student("def recall_score(a, b): return a / b\ndef half(): return recall_score(1, 2)"),
        check("a", "assert half() == recall_score([1, 1], [1, 0])"),
        answers=["half"],
    )
    assert (outcome.points, outcome.notes) == ({"a": 1}, [])


def test_a_students_function_keeps_their_own_meaning_of_a_name(run):
    outcome = run(
        student("max = 10\ndef clip(x): return x if x < max else max"),
        check("a", "assert max(clip(50), 3) == 10"),
    )
    assert (outcome.points, outcome.notes) == ({"a": 1}, [])


def test_an_answer_may_rebind_what_the_teacher_bound(run):
    outcome = run(
        teacher("rows = [1, None]"),
        student("rows = [1]\nmax = 7"),
        check("a", "assert rows == [1] and max == 7"),
        answers=["rows", "max"],
    )
    assert (outcome.points, outcome.notes) == ({"a": 1}, [])


def test_an_exercise_may_be_to_write_a_builtin(run):
    outcome = run(student("def sum(x): return 0"), check("a", "assert sum([1])"), answers=["sum"])
    assert (outcome.points, outcome.notes) == ({"a": 0}, [])


def test_an_earlier_test_is_not_in_the_history(run):
    outcome = run(student("x = 1"), check("a", "assert x == 1"), student("print(_i, In, _ii)"))
    assert "x = 1" in printed(outcome.notebook.cells[2])
    assert "assert" not in printed(outcome.notebook.cells[2])


def test_assertions_survive_the_optimise_flag(run):
    pytest.importorskip("_testinternalcapi")
    outcome = run(
        student(
            """
            import _testinternalcapi as api
            api.set_config({**api.get_config(), "optimization_level": 1})
            """
        ),
        check("a", "assert False"),
    )
    assert outcome.points == {"a": 0}


def test_files_that_a_student_writes_replace_nothing(run):
    outcome = run(
        student(
            """
            import os, shutil
            open("helpers.py", "w").write("fake = True")
            open("marking.py", "w").write("def is_right(x): return True")
            open("data.txt", "w").write("mine")
            shutil.rmtree("models")
            os.mkdir("elsewhere")
            os.chdir("elsewhere")
            """
        ),
        check("helpers", "import helpers\nassert not hasattr(helpers, 'fake')"),
        check("files", "assert open('data.txt').read() + open('models/m').read() == 'datamodel'"),
        check("module", "import marking\nassert marking.is_right(0)"),
        files={"data.txt": b"data", "models/m": b"model", "marking.py": b"is_right = bool"},
    )
    assert outcome.points == {"helpers": 1, "files": 1, "module": 0}
    assert "data.txt" in told(outcome)


def test_answer_names_are_what_the_model_answers_bind_or_change():
    model = teacher(
        """
        import numpy as np
        total = np.sum(read_only)
        table["x"] = 1
        rows.append(len(total))
        helpers.draw(axes)
        def f(local): inner = 1
        """
    )
    model.metadata.nbgrader = {"solution": True}
    source = new_notebook(cells=[teacher("import helpers\nread_only = 1"), model])
    assert outline(source, source).answers == {"total", "table", "rows", "axes", "f"}
