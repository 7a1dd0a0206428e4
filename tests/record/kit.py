"""A course whose term is driven through the commands, and through the desk's views."""

import csv
import io
import re
import shutil
import zipfile
from functools import cached_property

import nbformat
from bs4 import BeautifulSoup

from course.base.folder import CourseFolder
from course.desk.request import Desk, Request
from course.desk.routes import ROUTES
from tests.teacher.kit import CODE_ONLY, RIGHT, UNIT, Course
from tests.teacher.moodle import HEADER, ON_TIME
from tests.teacher.test_moodle import saved

SECOND = "segunda"
EIGHT, FOUR = CODE_ONLY, {"double": RIGHT["double"]}
LATE = "Enviado para calificar - 2 días 3 horas después"
RULES = "[late]\npercent_per_day = 10\n[dates]\ntimezone = 'Europe/Madrid'\n"


class Term(Course):
    def __init__(self, root, runner):
        super().__init__(root)
        self.runner = runner
        (root / "source" / SECOND).mkdir()
        shutil.copy(self.master, root / "source" / SECOND / f"{SECOND}.ipynb")
        self.rules("")

    def rules(self, more):
        (self.root / "course.toml").write_text(RULES + more, "utf-8")

    def without_late_rule(self):
        """With one, Moodle's work is provisional until a worksheet dates it."""
        (self.root / "course.toml").unlink()

    def file(self, name, text):
        (path := self.root.parent / name).write_text(text, "utf-8")
        return path

    def zip(self, entries, name="entregas.zip", unit=UNIT):
        """Each entry is bytes, or the answers of a notebook."""
        with zipfile.ZipFile(path := self.root.parent / name, "w") as archive:
            for entry, work in entries.items():
                is_answers = isinstance(work, dict)
                archive.writestr(
                    entry, nbformat.writes(self.notebook(work, unit)) if is_answers else work
                )
        return path

    def moodle_zip(self, senders, unit=UNIT):
        """By what Moodle puts before `_assignsubmission`: a name and a number."""
        return self.zip(
            {f"{who}_assignsubmission_file/a.ipynb": w for who, w in senders.items()}, unit=unit
        )

    def team_sheet(self, teams, first_id=100, status="Enviado", time=ON_TIME):
        rows = [
            [
                f"Participante{n}",
                f"Muestra {who.title()}",
                f"{who}@example.org",
                status,
                "",
                "10",
                team,
                time,
                "",
            ]
            for n, (who, team) in enumerate(teams.items(), first_id)
        ]
        (path := self.root.parent / f"hoja-{first_id}.csv").write_bytes(saved([HEADER, *rows]))
        return path

    def status(self, student, unit=UNIT):
        return self.marks(unit)[student]

    def nbgrader_export(self):
        self.nbgrader("export")
        return list(csv.DictReader(io.StringIO((self.root / "grades.csv").read_text("utf-8"))))

    @cached_property
    def desk(self):
        return Desk(CourseFolder.at(self.root))

    def at_desk(self, method, address, fields):
        for pattern, views in ROUTES.items():
            if found := re.fullmatch(pattern, address):
                lists = {k: v if isinstance(v, list) else [v] for k, v in fields.items()}
                with Request(self.desk, lists) as request:
                    reply = views[method](request, *found.groups())
                return reply() if callable(reply) else reply
        raise AssertionError(address)

    def get(self, address, **fields):
        reply = self.at_desk("get", address, fields)
        return BeautifulSoup(reply, "html.parser") if isinstance(reply, str) else reply

    def post(self, address, **fields):
        return self.at_desk("post", address, fields)

    def press(self, page, label, **typed):
        """Send the form of the first button with that label, as a browser would."""
        button = next(one for one in page("button") if one.get_text().startswith(label))
        form, fields = button.find_parent("form"), {}
        for field in [*form("input"), button]:
            is_off = field.get("type") in ("radio", "checkbox") and not field.has_attr("checked")
            if field.get("name") and not is_off:
                fields.setdefault(field["name"], []).append(field.get("value", ""))
        for menu in form("select"):
            option = menu.find("option", selected=True) or menu.option
            fields[menu["name"]] = option.get("value", option.get_text())
        return self.post(form["action"], **fields | typed)

    def upload(self, path):
        shutil.copy(path, place := self.desk.temp_files.place(path.name))
        return place.parent.name
