"""Every button of formgrader, in a real server, on a class that mixes Moodle and the exchange."""

import getpass
import json
import socket
import subprocess
import sys
import zipfile
from urllib.parse import quote
from urllib.request import ProxyHandler, Request, build_opener

import nbformat
import pytest
from nbformat.v4 import new_code_cell

from tests.run.waiting import wait_for
from tests.teacher.kit import (
    CODE_ONLY,
    HALF_RIGHT,
    HAS_EXCHANGE,
    RIGHT,
    UNIT,
    Course,
    cell_of,
    exercise,
    snapshot,
)
from tests.teacher.test_moodle import download

pytestmark = pytest.mark.slow
TWIN, OTHER_TWIN = "Muestra Gemela (1)", "Muestra Gemela (2)"


class Formgrader:
    def __init__(self, server):
        self.server = server

    def page(self, path, method="GET", body=None):
        request = Request(
            f"{self.server['url']}formgrader/{path}",
            None if method == "GET" else json.dumps(body).encode(),
            {"Authorization": f"token {self.server['token']}"},
            method=method,
        )
        with build_opener(ProxyHandler({})).open(request, timeout=300) as response:
            return response.read().decode()

    def api(self, path, method="GET", body=None):
        return json.loads(self.page(f"api/{quote(path, '/?=')}", method, body))

    def press(self, path):
        result = self.api(path, "POST")
        assert result["success"], result
        return result.get("log", "")

    def submission(self, student):
        rows = self.api(f"submitted_notebooks/{UNIT}/{UNIT}")
        return next(row for row in rows if row["student"] == student)

    def save(self, kind, student, cell, **values):
        rows = self.api(f"{kind}s?submission_id={self.submission(student)['id']}")
        self.api(f"{kind}/{next(r['id'] for r in rows if r['name'] == cell)}", "PUT", values)


@pytest.fixture
def formgrader(course, tmp_path, monkeypatch):
    monkeypatch.setenv("JUPYTER_RUNTIME_DIR", str(tmp_path / "runtime"))
    monkeypatch.setenv("JUPYTER_DATA_DIR", str(course.root / ".jupyter"))
    command = [sys.executable, "-m", "jupyter_server", "--allow-root", "--ip=127.0.0.1", "--port=0"]
    with subprocess.Popen(command, cwd=course.root, stderr=subprocess.DEVNULL) as server:
        try:
            found = wait_for(
                lambda: [t for p in tmp_path.glob("runtime/*.json") if (t := p.read_text())]
            )
            wait_for(lambda: is_listening(json.loads(found[0])["port"]))
            yield Formgrader(json.loads(found[0]))
        finally:
            server.kill()


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def handout(course):
    with zipfile.ZipFile(course.root / "handouts" / f"{UNIT}.zip") as archive:
        return archive.read(f"{UNIT}.ipynb")


def test_a_term_by_the_buttons(course: Course, formgrader):
    me, press = getpass.getuser(), formgrader.press

    # Add new assignment, Edit, Generate.
    formgrader.api("assignment/vacia", "PUT", {})
    due = {"duedate_notimezone": "2099-01-01T00:00", "duedate_timezone": "+0000"}
    assert formgrader.api(f"assignment/{UNIT}", "PUT", due)["duedate"].startswith("2099")
    press(f"assignment/{UNIT}/assign")

    # Release, Unrelease and Collect.
    if HAS_EXCHANGE:
        for button, status in [
            ("release", "released"),
            ("unrelease", "draft"),
            ("release", "released"),
        ]:
            press(f"assignment/{UNIT}/{button}")
            assert formgrader.api(f"assignment/{UNIT}")["status"] == status
        course.submit_by_the_exchange(HALF_RIGHT)
        press(f"assignment/{UNIT}/collect")
    else:
        course.submit(me, HALF_RIGHT)

    # Autograde, beside a Moodle download.
    press(f"submission/{UNIT}/{me}/autograde")
    doubtful = course.notebook(CODE_ONLY)
    doubtful.cells.insert(5, new_code_cell("def half(x):\n    return 0.5 * x"))
    doubtful.cells[5].metadata = cell_of(doubtful, "half").metadata
    people = [
        (1, "Muestra Gemela", "a", RIGHT),
        (2, "Muestra Gemela", "b", nbformat.writes(doubtful)),
    ]
    course.ok("grade", UNIT, download(course, [*people, (3, "Muestra, Rota", "c", b"%PDF")]))
    assert course.marks()[OTHER_TWIN] == ("needs_review", 8)
    assert not formgrader.api(f"submission/{UNIT}/Muestra, Rota/autograde", "POST")["success"]

    # Manual Grading shows a student's id unless they have both names.
    assert [formgrader.submission(twin)["first_name"] for twin in (TWIN, OTHER_TWIN)] == [None] * 2

    # Full credit, No credit, extra credit, a comment, Resolve, the flag, Next and Previous.
    formgrader.save("grade", TWIN, "why", manual_score=2)
    formgrader.save("comment", TWIN, "why", manual_comment="Muy claro.")
    formgrader.save("grade", me, "why", manual_score=0, extra_credit=0.5)
    formgrader.save("comment", me, "half", manual_comment="Divide con /.")
    formgrader.save("grade", OTHER_TWIN, "test_double", manual_score=None)
    twin = formgrader.submission(TWIN)["id"]
    assert formgrader.api(f"submitted_notebook/{twin}/flag", "POST")["flagged"]
    for step in ("next", "prev", "next_incorrect", "prev_incorrect"):
        assert "formgrade" in formgrader.page(f"submissions/{twin}/{step}")
    marks = {me: ("graded", 4.5), TWIN: ("graded", 10), OTHER_TWIN: ("graded", 8)}
    marks["Muestra, Rota"] = ("unreadable", None)
    assert course.marks() == marks

    # Generate Feedback and Release Feedback, for one student and for all.
    for who in (f"/{TWIN}", f"/{me}", ""):
        press(f"assignment/{UNIT}{who}/generate_feedback")
    assert "Divide con /." in course.page(me)
    if HAS_EXCHANGE:
        for who in (f"/{TWIN}", f"/{me}", ""):
            log = press(f"assignment/{UNIT}{who}/release_feedback")
        assert f"not handed in by the exchange: {TWIN}" in log
        assert course.feedback_from_the_exchange() == [course.page(me)]

    # Generate, on a notebook with a fault and then with a new first exercise.
    with course.editing_master() as notebook:
        notebook.cells[1:1] = exercise("cube", "return x**3", "assert cube(1)", "assert cube(2)", 5)
        notebook.cells[2].source += "\n### BEGIN SOLUTION"
    before = snapshot(course.root / "release")
    assert "no end solution" in formgrader.api(f"assignment/{UNIT}/assign", "POST")["log"]
    assert snapshot(course.root / "release") == before
    with course.editing_master() as notebook:
        notebook.cells[2].source = notebook.cells[2].source.removesuffix("\n### BEGIN SOLUTION")
    press(f"assignment/{UNIT}/assign")
    assert b"def cube" in handout(course)
    assert handout(course) == snapshot(course.root / "release")[f"{UNIT}/{UNIT}.ipynb"]
    course.ok("grade", UNIT)
    assert course.marks() == marks

    # A marked answer is handed in again.
    course.ok("grade", UNIT, download(course, [(1, "Muestra Gemela", "a", RIGHT | {"why": "No."})]))
    press(f"submission/{UNIT}/{TWIN}/autograde")
    assert "Ha cambiado desde que lo corregiste:</b> why" in formgrader.page(f"submissions/{twin}/")
    assert "son de tu entrega anterior" in course.page(TWIN)
    formgrader.save("grade", TWIN, "why", manual_score=1)
    assert course.marks()[TWIN] == ("graded", 9)
    assert "entrega anterior" not in course.page(TWIN)

    # Add new student, and Edit.
    formgrader.api("student/nueva", "PUT", {"last_name": "Muestra Nueva"})
    formgrader.api(f"student/{TWIN}", "PUT", {"first_name": "Una", "last_name": "Muestra"})
    assert (course.rows()["nueva"].status, course.rows()[TWIN].name) == ("missing", "Una Muestra")
