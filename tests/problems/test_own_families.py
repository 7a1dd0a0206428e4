"""A teacher's own families, starting from the example in the manual."""

import re
import shutil

import pytest

from course.base.errors import CourseError
from course.base.folder import CourseFolder
from course.problems import exam_file, families_of
from tests.teacher.kit import ROOT

MANUAL = (ROOT / "docs" / "problemas.md").read_text("utf-8")
EXAMPLE = re.search(r"```python\n(.*?)```", MANUAL, re.DOTALL)[1]


def add(course, text, name="mia.py"):
    (course.root / "problems").mkdir(exist_ok=True)
    (course.root / "problems" / name).write_text(text, "utf-8")
    return CourseFolder.at(course.root)


def test_it_joins_the_families_of_the_units_in_the_course(course):
    folder = add(course, EXAMPLE)
    families = families_of(folder)
    assert {family.unit for family in families} == {"01_matriz_confusion", "02_bayes"}
    assert families[-1].title == "Falsas alarmas"
    assert exam_file(folder, ["02_bayes"], "paper", 3).decode().count("Un detector de humo") == 3


def test_it_may_name_its_units_own_misconceptions(course):
    (course.master.parent / "diagnosticos.toml").write_text(
        '[despiste]\ntitulo = "Uno <b>mío</b>"\nexplicacion = "Mira `a[b[0]]>1`."', "utf-8"
    )
    text = EXAMPLE.replace("02_bayes", "tarea").replace(
        "especificidad_sin_complementar", "despiste"
    )
    bank = exam_file(add(course, text), ["tarea"], "moodle", 1).decode()
    assert "Uno &lt;b&gt;mío&lt;/b&gt;" in bank and "a[b[0]]&gt;1" in bank


def test_a_copy_of_a_shipped_file_replaces_its_families(course):
    before = [family.title for family in families_of(add(course, ""))]
    shutil.copy(ROOT / "course/problems/bank/unit_2_bayes.py", course.root / "problems" / "mia.py")
    families = families_of(CourseFolder.at(course.root))
    assert [family.title for family in families] == before
    assert families[-1].file.endswith("mia.py")


def test_two_of_one_title_are_refused(course):
    add(course, EXAMPLE, "otra.py")
    with pytest.raises(CourseError, match=r"Rename one: .*mia\.py.*otra\.py"):
        families_of(add(course, EXAMPLE))


@pytest.mark.parametrize(
    ("written", "faulty", "message"),
    [
        ("(rng):", "(rng)", r"SyntaxError.*line \d"),
        ("from course", "import no_existe\nfrom course", "line 1: ModuleNotFoundError"),
        ("from course", "raise SystemExit\nfrom course", "line 1: SystemExit"),
        ("rng.randint(80, 97)", "1 / 0", r"line \d+: ZeroDivisionError"),
        ("return Problem(", "return 1, Problem(", "AttributeError"),
        ("return Problem(", "Problem(", "never returns a Problem"),
        ("answer=alarmas", "answer=float('nan')", "never returns a Problem"),
        ("answer=alarmas", "answer='doce'", "ValueError"),
        ("sanos - alarmas", "alarmas", "clearly apart"),
        ("rng.randint(10, 90)", "10", "Widen the numbers"),
        ("form=WHOLE", "form=WHOLE, figure=lambda axes: axes.pintar()", r"line \d+: Attribute"),
        ("02_bayes", "02", "no unit '02'"),
        ('"Falsas alarmas"', "None", "TypeError"),
        ("especificidad_sin_complementar", "despiste", "'despiste' is no known misconception"),
    ],
)
def test_a_fault_is_told_with_its_file(course, written, faulty, message):
    assert written in EXAMPLE
    folder = add(course, EXAMPLE.replace(written, faulty))
    with pytest.raises(CourseError, match=message) as caught:
        exam_file(folder, ["02_bayes"], "moodle", 2)
    assert "mia.py" in caught.value.args[0].worded("es")
