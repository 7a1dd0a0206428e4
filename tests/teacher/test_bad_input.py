import shutil

import pytest

from course.base.folder import CourseFolder
from tests.teacher.kit import RIGHT, UNIT, run_in, snapshot


def assert_one_clear_line(result, says):
    assert result.code == 1
    assert len(result.err.splitlines()) == 1
    assert says in result.err


@pytest.mark.parametrize(
    ("arguments", "says"),
    [
        (["grade", "99"], "There is no unit '99'"),
        (["release", UNIT, "99"], "There is no unit '99'"),
        (["export", "99"], "There is no unit '99'"),
        (["grade", "t"], "fits several units"),
        (["grade", UNIT], "Nothing is submitted"),
        (["grade", UNIT, "nowhere.zip"], "does not exist"),
        (["grade", UNIT, "nbgrader_config.py"], "not a ZIP"),
        (["grade", UNIT, "--timeout", "nan"], "number of seconds"),
        (["export"], "no marks to export"),
        (["export", "--output", "gradebook.db"], "no name for a csv file"),
        (["export", "--moodle", "hoja.csv"], "course export UNIT --moodle"),
        (["export", UNIT, "--moodle", "hoja.csv", "--output", "out"], "no file at"),
        (["init", "."], "not empty"),
        (["init", "nbgrader_config.py"], "not empty"),
        (["demo", "source"], "not empty"),
    ],
)
def test_bad_input_gets_one_line_and_changes_nothing(course, arguments, says):
    shutil.copytree(course.master.parent, course.root / "source" / "taller")
    before = snapshot(course.root)
    assert_one_clear_line(course.run(*arguments), says)
    with course.gradebook() as gradebook:  # One is made on first use.
        assert not gradebook.students and not gradebook.assignments
    (course.root / "gradebook.db").unlink()
    assert snapshot(course.root) == before


@pytest.mark.parametrize("arguments", [["release"], ["grade", "01"], ["export"]])
def test_outside_a_course_folder(tmp_path, arguments):
    assert_one_clear_line(run_in(tmp_path, *arguments), "not a course folder")
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize(
    ("path", "content", "says"),
    [
        ("nbgrader_config.py", "c = (", "Fix "),
        (f"source/{UNIT}/{UNIT}.ipynb", "", "Fix "),
        (f"source/{UNIT}/{UNIT}.ipynb", "[1]", "Fix "),
        ("gradebook.db", "not a database" * 100, "gradebook cannot be used"),
    ],
)
def test_a_damaged_course_file_is_named(course, path, content, says):
    (course.root / path).write_text(content)
    assert_one_clear_line(course.run("release"), says)


def test_a_second_run_is_refused(course):
    course.submit("muestra", RIGHT)
    with CourseFolder.at(course.root).locked():
        assert_one_clear_line(course.run("grade", UNIT), "Another run")
