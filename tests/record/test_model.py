"""Seeded terms, run against the real record and against the plain model in term_model.py.

TERMS=500 runs that many, from the seed in SEED or a random one, and prints how many steps ran.
"""

import copy
import csv
import io
import json
import os
import re
import shutil
import tempfile
import zipfile
from collections import Counter
from contextlib import ExitStack
from datetime import datetime, timedelta
from fractions import Fraction
from functools import cache
from pathlib import Path
from types import SimpleNamespace
from unittest import mock
from urllib.parse import quote
from zoneinfo import ZoneInfo

import nbformat
import pytest
from hypothesis import HealthCheck, Phase, seed, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)

from course.base.dates import instant_of
from course.base.errors import CourseError
from course.base.folder import CourseFolder
from course.base.numbers import rounded
from course.base.rules import write_rules
from course.desk.request import Request
from course.desk.views import marks as marks_view
from course.export.moodle.files import export_to_moodle
from course.export.tables import final_as_json
from course.grading import Options
from course.grading.delivery import Delivery, grade_delivery, undo_and_regrade
from course.imports.columns import plan_column
from course.imports.mark_tables import read_marks
from course.imports.undo import last_import
from course.marks import deciding
from course.marks.facts import Import
from course.marks.result.final import final_marks
from course.marks.store import open_gradebook
from course.marks.store.change import Change
from course.marks.store.reading import LastResults, all_units, read_results
from course.moodle.worksheet import read_worksheet
from course.plugin.export import rows_for_nbgrader
from tests.record.no_kernel import without_kernels
from tests.record.term_model import (
    BLIND,
    PEOPLE,
    RESIT,
    SITTINGS,
    SOLO,
    TEAMS,
    UNITS,
    UNKNOWN,
    HandIn,
    Term,
    author_of,
    members_of,
)
from tests.teacher.kit import RIGHT, Course, cell_of

MADRID = ZoneInfo("Europe/Madrid")
START = datetime(2026, 10, 21, 9, 0)  # The clocks go back on the 25th.
STEPS = Counter()
people, sittings, units = map(st.sampled_from, (list(PEOPLE), [SOLO, *SITTINGS], UNITS))
hand_ins = st.tuples(
    people,
    st.booleans(),
    st.sampled_from([True, True, False]),
    st.sampled_from(["new"] * 3 + ["draft", "same"]),
)


@cache
def template():
    """A course with its class enrolled, which each term copies."""
    course = Course(Path(tempfile.mkdtemp()) / "curso")
    for unit in (TEAMS, BLIND):
        (course.root / "source" / unit).mkdir()
        shutil.copy(course.master, course.root / "source" / unit / f"{unit}.ipynb")
    rules = "[late]\npercent_per_day = 10\n[dates]\ntimezone = 'Europe/Madrid'\n"
    (course.root / "course.toml").write_text(rules)
    rows = [f"{name};{who}@example.org;{group}" for who, (name, group, _) in PEOPLE.items()]
    (roster := course.root.parent / "lista.csv").write_text(
        "\n".join(["Nombre;Correo;Grupo", *rows])
    )
    course.ok("release")
    course.ok("roster", roster)
    shutil.rmtree(course.root / "handouts")
    return course.root, all_units(CourseFolder.at(course.root))


class Terms(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.stack = ExitStack()
        self.scratch = Path(self.stack.enter_context(tempfile.TemporaryDirectory()))
        root, self.units = template()
        self.course = CourseFolder.at(Path(shutil.copytree(root, self.scratch / "curso")))
        self.unit = {u.name: u for unit in self.units for u in (unit, unit.resit)}
        self.runner = self.stack.enter_context(without_kernels())
        self.now, self.ticks = START, 0
        self.stack.enter_context(mock.patch("course.base.dates.now", self.clock))
        self.stack.enter_context(
            mock.patch("course.marks.store.change.all_units", lambda _: self.units)
        )
        self.gradebook = self.stack.enter_context(open_gradebook(self.course, with_backups=False))
        self.moodle = {sitting: {} for sitting in SITTINGS}
        self.is_revealed, self.versions, self.sheets = False, 0, []
        self.last_results = LastResults(self.course)
        self.term, self.before_import = Term(), {}

    def teardown(self):
        self.stack.close()

    def clock(self):
        self.ticks += 1
        return instant_of(self.now, MADRID) + timedelta(seconds=30, microseconds=self.ticks)

    def step(self, name, minutes=7):
        STEPS[name] += 1
        self.now += timedelta(minutes=minutes)

    # Moodle.

    def number(self, sitting, who):
        return 100 * SITTINGS.index(sitting) + list(PEOPLE).index(who) + 1

    def download(self, sitting):
        with zipfile.ZipFile(path := self.scratch / "entregas.zip", "w") as archive:
            for author, sent in self.moodle[sitting].items():
                if sitting == TEAMS:
                    prefix = f"{author}_{len(author)}{ord(author[0])}"
                else:
                    name = (
                        "Participante"
                        if sitting == BLIND and not self.is_revealed
                        else PEOPLE[author][0]
                    )
                    prefix = f"{name}_{self.number(sitting, author)}"
                notebook = copy.deepcopy(self.unit[sitting].masters[0].released)
                for name, passes in zip(["double", "half"], sent.passes, strict=True):
                    code = RIGHT[name] if passes else f"def {name}(x):\n    return 0"
                    cell_of(notebook, name).source = f"{code}  # v{sent.version};"
                archive.writestr(
                    f"{prefix}_assignsubmission_file/a.ipynb", nbformat.v4.writes(notebook)
                )
        return path

    def worksheet(self, sitting):
        rows = [["Identificador", "Nombre completo", "Correo", "Grupo", "Estado", "Calificación"]]
        rows[0] += ["Calificación máxima", "Última modificación (entrega)"]
        for who, (name, _, team) in PEOPLE.items():
            sent = self.moodle[sitting].get(author_of(sitting, who))
            status = "Sin entrega" if not sent else "Borrador" if sent.is_draft else "Enviado"
            named = (
                ["", ""]
                if sitting == BLIND and not self.is_revealed
                else [name, f"{who}@example.org"]
            )
            rows.append(
                [
                    f"Participante{self.number(sitting, who)}",
                    *named,
                    team if sitting == TEAMS else "",
                ]
            )
            rows[-1] += [status, "", "10", f"{sent.time:%Y-%m-%d %H:%M}" if sent else "-"]
        csv.writer(text := io.StringIO()).writerows(rows)
        (path := self.scratch / f"hoja-{len(self.sheets)}.csv").write_text(text.getvalue(), "utf-8")
        self.sheets.append((sitting, path))
        return path

    def hand_in(self, sitting, who, first, second, kind):
        self.step("hand in", 60 * 9 + 1)
        author, self.versions = author_of(sitting, who), self.versions + 1
        version, passes = self.versions, (first, second)
        if kind == "same" and (earlier := self.moodle[sitting].get(author)):
            version, passes = earlier.version, earlier.passes
        self.moodle[sitting][author] = HandIn(version, passes, self.now, kind == "draft")

    # Imports.

    def take(self, sitting, files=False, rows=False, how=None):
        """Import them at once, and tell the model what they held."""
        before, known = copy.deepcopy(self.term.known), self.term.known[sitting]
        download, sheet = (
            self.download(sitting) if files else None,
            self.worksheet(sitting) if rows else None,
        )
        if how:
            how(sheet)
        else:
            self.grade(sitting, Delivery(download, sheet))
        for author, sent in self.moodle[sitting].items():
            for is_brought, lists in ((files, known.files), (rows, known.rows)):
                if is_brought:
                    lists.setdefault(author, []).append(sent)
        known.is_listed |= rows and (sitting != BLIND or self.is_revealed)
        for one in self.results().record[Import]:
            self.before_import.setdefault(one.id, before)

    def grade(self, sitting, delivery, force=False):
        grade_delivery(
            self.course, self.unit[sitting], delivery, Options(force=force), lambda *_: None
        )
        self.term.looked[sitting] = self.now

    @initialize(sent=st.lists(hand_ins, min_size=1, max_size=3))
    def first_unit(self, sent):
        self.before_import[1] = None  # The roster.
        self.brings(SOLO, sent, "together")

    @rule(sitting=sittings, sent=hand_ins)
    def a_student_hands_in(self, sitting, sent):
        self.hand_in(sitting, *sent)

    @rule(
        sitting=sittings,
        sent=st.lists(hand_ins, max_size=3),
        order=st.sampled_from(["together", "zip first", "sheet first", "zip alone"]),
    )
    def brings(self, sitting, sent, order):
        """The model is told the same whatever the order, so the order must change nothing."""
        for one in sent:
            self.hand_in(sitting, *one)
        self.step(f"import: {order}")
        if not self.moodle[sitting]:
            return
        if order == "sheet first":
            self.take(sitting, rows=True)
        self.take(sitting, files=True, rows=order == "together")
        if order == "zip first":
            self.take(sitting, rows=True)

    @precondition(lambda self: self.term.known[BLIND].files and not self.is_revealed)
    @rule()
    def identities_are_revealed(self):
        self.is_revealed = True
        self.exports(BLIND)

    @rule(sitting=sittings)
    def exports(self, sitting):
        """With a worksheet just downloaded, which may show work that the course lacks."""
        if not self.term.known[sitting].files:
            return
        self.step("export")
        unit = self.unit[sitting].first_sitting

        def export(sheet):
            out = self.scratch / "out"
            self.exported = read_worksheet(sheet)
            self.sent = export_to_moodle(
                self.course, self.gradebook, unit, self.exported, out, False
            )

        self.take(sitting, rows=True, how=export)
        results = self.results()
        rows = csv.DictReader(self.sent.worksheet.read_text("utf-8-sig").splitlines())
        grades = {row["Identificador"]: row["Calificación"] for row in rows}
        for line in self.exported.lines:
            if not line["email"]:
                continue
            who = line["email"].partition("@")[0]
            result = results.of_unit(unit.name)[results.people.called(line["email"]).id]
            is_due = result.status == "graded" and (
                sitting != RESIT or self.term.resit_version(who)
            )
            grade = grades.get(line["identifier"], "")
            assert grade == (f"{rounded(result.mark):.2f}" if is_due else "")
            if grade or (result.status == "missing" and sitting != RESIT):
                self.term.returned.add((unit.name, who))

    @precondition(lambda self: self.sheets)
    @rule(data=st.data(), sent=st.lists(hand_ins, max_size=1))
    def brings_an_old_worksheet(self, data, sent):
        sitting, path = data.draw(st.sampled_from(self.sheets))
        if sent:
            self.brings(sitting, sent, "together")
        self.step("old worksheet")
        self.grade(sitting, Delivery(None, path))

    @rule(sitting=sittings, sent=st.lists(hand_ins, min_size=1, max_size=2), alone=st.booleans())
    def imports_and_undoes(self, sitting, sent, alone):
        for one in sent:
            self.hand_in(sitting, *one)
        self.step("import and undo")
        if self.term.known[sitting].files:
            self.grade(sitting, Delivery())  # An import also shows that a due date has passed.
        before, last = self.everything(), last_import(self.results().record)
        self.take(sitting, files=True, rows=not alone)
        if last_import(self.results().record) != last:
            self.undoes()
            assert self.everything() == before

    @rule()
    def undoes(self):
        last = last_import(self.results().record)
        if not self.before_import.get(last.id):
            return
        self.step("undo")
        term, after = self.term, self.term.known
        undo_and_regrade(self.course, self.gradebook, Options(), lambda *_: None)
        term.known, self.sheets = copy.deepcopy(self.before_import[last.id]), []
        for sitting in SITTINGS:
            for author, files in after[sitting].files.items():
                kept = term.known[sitting].files.get(author)
                if kept is None and (sitting, author) not in term.by_hand:
                    term.falls -= {sent.version for sent in files}
                if kept and kept[-1].version != files[-1].version:
                    term.looked[sitting] = self.now

    @rule(marks=st.dictionaries(people, st.sampled_from([0, 4.5, 6.25, 10]), min_size=1))
    def adds_exam_marks(self, marks):
        self.step("exam")
        marks = {who: marks.get(who, self.term.exam.get(who, 0)) for who in PEOPLE}
        rows = [f"{who}@example.org;{mark}" for who, mark in marks.items()]
        (path := self.scratch / "examen.csv").write_text("\n".join(["Correo;Nota", *rows]))
        with self.change() as change:
            plan_column(
                self.course, change.results, "Examen", path, read_marks(path, "Examen")
            ).plan.store(change)
        self.term.exam = marks
        for one in self.results().record[Import]:
            self.before_import.setdefault(one.id, None)

    # Regrades.

    def with_work(self):
        return [(s, who) for s in SITTINGS for who in PEOPLE if self.term.work(s, who)]

    @precondition(with_work)
    @rule(data=st.data(), falls=st.sampled_from([True, True, False]))
    def regrades(self, data, falls):
        sitting, who = data.draw(st.sampled_from(self.with_work()))
        work = self.term.work(sitting, who)
        self.step("regrade")
        before = self.open_doubts()
        if falls and work.passes[1] and work.version not in self.term.fallen:
            self.runner.mishaps["test_half"].add(f"v{work.version};")
            self.term.fallen.add(work.version)
            self.term.falls.add(work.version)
        self.grade(sitting, Delivery(), force=True)
        assert before <= self.open_doubts()

    # Decisions.

    def decide(self, name, sitting, who, decision, for_team=False):
        """Nobody else's mark may move, but a teammate's where the hand-in itself is concerned."""
        self.step(name)
        team = members_of(sitting, author_of(sitting, who)) if for_team else [who]
        before = self.marks(except_for=team)
        with self.change() as change:
            decision(change, change.results.people.called(f"{who}@example.org"))
        assert self.marks(except_for=team) == before

    def can_decide(self, sitting):
        return all(
            map(self.term.is_settled, [SOLO, RESIT] if sitting in (SOLO, RESIT) else [sitting])
        )

    @rule(sitting=sittings, who=people, mark=st.sampled_from([None, 0, 3.5, 9]))
    def overrides(self, sitting, who, mark):
        if not self.can_decide(sitting):
            return
        term, typed = self.term, "" if mark is None else str(mark)
        self.decide(
            "override", sitting, who, lambda c, p: deciding.override(c, sitting, p, typed, "Oral")
        )
        work = term.work(sitting, who)
        doubts = term.doubts(sitting, who)
        term.overrides[sitting, who] = mark is not None and {
            "id": self.ticks,
            "mark": mark,
            "version": work and work.version,
            "doubts": doubts,
            "resit": term.resit_version(who) if sitting == SOLO else None,
            "lapsed": set(),
        }

    @precondition(with_work)
    @rule(data=st.data(), sent=hand_ins)
    def overrides_and_new_work_comes(self, data, sent):
        sitting, who = data.draw(st.sampled_from(self.with_work()))
        self.overrides(sitting, who, 3.5)
        self.brings(sitting, [(who, *sent[1:])], "together")

    @precondition(lambda self: self.term.known[BLIND].files and not self.is_revealed)
    @rule(who=people, mark=st.sampled_from([0, 7]))
    def overrides_blind_work(self, who, mark):
        """It must follow the work to whoever turns out to have done it."""
        term, work = self.term, self.term.work(BLIND, who)
        if work is None or term.row(BLIND, who) != work:
            return
        self.step("override, blind")
        with self.change() as change:
            people = change.results.people
            person = people[people.by_participant(BLIND)[str(self.number(BLIND, who))]]
            deciding.override(change, BLIND, person, str(mark), "Oral")
        fields = {"id": self.ticks, "mark": mark, "version": work.version, "resit": None}
        term.overrides[BLIND, who] = fields | {"doubts": term.doubts(BLIND, who), "lapsed": set()}

    @rule(sitting=sittings, who=people)
    def accepts(self, sitting, who):
        term = self.term
        if not self.can_decide(sitting) or (sitting.replace(RESIT, SOLO), who) in term.exempt:
            return
        try:
            self.decide("accept", sitting, who, lambda c, p: deciding.accept(c, sitting, p), True)
        except CourseError as error:
            assert "no doubt to settle" in str(error)
            assert term.attempt(sitting, who)[1]
            return
        work, override = term.work(sitting, who), term.overrides.get((sitting, who))
        doubts, author = term.doubts(sitting, who), author_of(sitting, who) if work else who
        if override and term.override_stands(sitting, who):
            doubts = {doubt for doubt in doubts - override["doubts"] if doubt[0] != "draft"}
        else:
            if override:
                override["lapsed"].add(work and work.version)
            if work:
                term.falls.discard(work.version)
                term.by_hand.get((sitting, author), {})["version"] = work.version
        term.accepted |= {(sitting, author, doubt) for doubt in doubts}
        if work is None:
            term.accepted.add((sitting, who, "missing"))

    @rule(sitting=sittings, who=people, days=st.sampled_from([0, 1, 3]))
    def extends(self, sitting, who, days):
        if not self.can_decide(sitting):
            return
        self.decide(
            "extend", sitting, who, lambda c, p: deciding.extend(c, sitting, p, str(days)), True
        )
        has_work = self.term.work(sitting, who)
        for member in members_of(sitting, author_of(sitting, who)) if has_work else [who]:
            self.term.days[sitting, member] = days

    @rule(unit=units, who=people)
    def exempts(self, unit, who):
        undo = (unit, who) in self.term.exempt
        self.decide("exempt", unit, who, lambda c, p: deciding.exempt(c, unit, p, "Baja", undo))
        self.term.exempt ^= {(unit, who)}

    @rule(sitting=sittings, who=people, points=st.sampled_from([0, 1.5, 2.575]))
    def marks_in_formgrader(self, sitting, who, points):
        if not (self.can_decide(sitting) and (work := self.term.work(sitting, who))):
            return
        author = author_of(sitting, who)
        if self.term.by_hand.get((sitting, author), {}).get("points") == Fraction(str(points)):
            return
        self.step("formgrader")
        results = self.results()
        (folder,) = (
            w.folder
            for w in results.people.works[sitting, results.people.called(f"{who}@example.org").id]
        )
        grade = self.gradebook.find_grade(
            "test_double", self.unit[sitting].masters[0].name, sitting, folder
        )
        grade.manual_score, grade.needs_manual_grade = points, False
        self.gradebook.db.commit()
        self.term.by_hand[sitting, author] = {
            "points": Fraction(str(points)),
            "version": work.version,
        }

    @rule(sitting=sittings, group=st.sampled_from(["", "", "A", "B"]), hours=st.integers(-60, 30))
    def sets_a_due_date(self, sitting, group, hours):
        self.step("due")
        for whose in dict.fromkeys(["", group]) if (sitting, "") not in self.term.due else [group]:
            self.term.due[sitting, whose] = due = self.now + timedelta(hours=hours, minutes=-3)
            with self.change() as change:
                deciding.set_due(change, sitting, f"{due:%Y-%m-%d %H:%M}", whose)

    @rule(unit=units)
    def annuls(self, unit):
        self.step("annul")
        why = "" if unit in self.term.annulled else "annulled"
        with self.change() as change:
            deciding.leave_out(change, unit, {f"{unit}/why": "why"}, why)
        self.term.annulled ^= {unit}

    @rule(
        percent=st.sampled_from([5, 10, 25]),
        counts=st.sampled_from(["best", "last"]),
        cap=st.sampled_from([6, 10]),
        weight=st.sampled_from([1, 3]),
    )
    def edits_the_rules(self, percent, counts, cap, weight):
        self.step("rules")
        term = self.term
        term.percent, term.counts, term.cap, term.weights = percent, counts, cap, {SOLO: weight}
        changes = {"late": {"percent_per_day": percent}, "resits": {"counts": counts, "cap": cap}}
        write_rules(self.course.root, changes | {"weights": term.weights})

    # Readers.

    def change(self):
        return Change(self.course, self.gradebook, self.units)

    def results(self):
        return read_results(self.course, self.gradebook, self.units)

    def marks(self, except_for=()):
        results, left_out = self.results(), [f"{who}@example.org" for who in except_for]
        return {
            (unit, id): result.mark
            for unit in UNITS
            for id, result in results.of_unit(unit).items()
            if results.people[id].email not in left_out
        }

    def open_doubts(self):
        results = self.results()
        return {d.key for s in SITTINGS for r in results.of_works(s).values() for d in r.doubts}

    def everything(self):
        results = self.results()
        rows = {
            (u, id): (r.status, r.score, r.is_final)
            for u in UNITS
            for id, r in results.of_unit(u).items()
        }
        files = {str(p): p.read_bytes() for p in self.course.submitted.rglob("*") if p.is_file()}
        return rows, final_as_json(final_marks(results)), files

    @invariant()
    def agrees_with_the_model(self):
        header = (self.course.root / "gradebook.db").read_bytes()[:100]
        results = self.results()
        final = {row.person.email: row for row in final_marks(results).rows}
        for who in PEOPLE:
            row = final[f"{who}@example.org"]
            for unit in UNITS:
                if (expected := self.term.unit(unit, who, self.now)) == UNKNOWN:
                    continue
                STEPS["unit marks compared"] += 1
                result, part = results.of_unit(unit)[row.person.id], row.parts.get(unit)
                if expected is None:
                    assert not (part and part.counts), (unit, who, result)
                else:
                    mark = None if expected[0] is None else pytest.approx(float(expected[0]))
                    assert (result.mark, result.is_final) == (mark, expected[1]), (
                        unit,
                        who,
                        result,
                    )
            if (expected := self.term.final(who, self.now)) != UNKNOWN:
                STEPS["final marks compared"] += 1
                assert len(final) == len(PEOPLE) == len(results.people.persons)
                is_awaited = any(note.code == "due_but_not_graded" for note in row.reservations)
                assert (row.final, row.provisional) == (expected[0], is_awaited or not expected[1])
        self.check_readers(results)
        assert (self.course.root / "gradebook.db").read_bytes()[:100] == header

    def check_readers(self, results):
        finals = json.loads(final_as_json(final_marks(results)))
        for unit, _, _, id, *_, score, maximum, status in rows_for_nbgrader(results):
            result = results.of_unit(unit)[id]
            assert (score, maximum, status) == (result.score, result.max_score, result.status)
            assert next(f for f in finals if f["student"] == id)["marks"].get(unit) == result.mark

        desk = SimpleNamespace(course=self.course, titles={}, worded=lambda *_, people: "")
        desk.last_results, desk.opened = self.last_results, self.course
        desk.unit, desk.is_backup_due = self.unit.get, lambda: False
        with Request(desk, {}) as request:
            page = marks_view.show(request)
        for row in finals:
            shown = "–" if row["final"] is None else f"{row['final']:g}".replace(".", ",")
            line = re.search(
                rf'id={re.escape(quote(row["student"], safe=""))}".*?</tr>', page, re.S
            )
            assert f"<b>{shown}{'*' if row['provisional'] else ''}</b>" in line[0]


@pytest.mark.slow
def test_the_record_follows_the_model():
    many = int(os.environ.get("TERMS", 0))
    chosen = os.environ.get("SEED", None if many else 0)
    phases = [Phase.generate, Phase.shrink] if os.environ.get("SHRINK") else [Phase.generate]
    run_state_machine_as_test(
        seed(chosen)(Terms) if chosen is not None else Terms,
        settings=settings(
            max_examples=many or 10,
            stateful_step_count=30,
            deadline=None,
            database=None,
            phases=phases,
            suppress_health_check=list(HealthCheck),
        ),
    )
    print(dict(STEPS))
    assert STEPS["final marks compared"]
