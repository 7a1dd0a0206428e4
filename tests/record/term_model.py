"""The term's rules a second time, written plainly and from the manual alone.

It knows what Moodle held at each download, so it never has to match a name or pair a date.
"""

from dataclasses import dataclass, field
from datetime import datetime, timedelta
from decimal import ROUND_HALF_UP, Decimal
from fractions import Fraction

SOLO, TEAMS, BLIND, RESIT = "tarea", "equipos", "oculta", "tarea-recuperacion"
UNITS, SITTINGS = [SOLO, TEAMS, BLIND], [SOLO, TEAMS, BLIND, RESIT]
# Two are namesakes. By login: name, group and team.
PEOPLE = {
    "alfa": ("Muestra Alfa", "A", "Azul"),
    "beta": ("Muestra Beta", "A", "Azul"),
    "g1": ("Muestra Gemela", "B", "Rojo"),
    "g2": ("Muestra Gemela", "B", "Verde"),
}
UNKNOWN = "unknown"  # The course has not been told enough to be held to a result.


@dataclass(frozen=True)
class HandIn:
    """One state of a submission in Moodle. Times are those of Madrid's clocks."""

    version: int  # The same for the same file.
    passes: tuple[bool, bool]  # Two tests of 4 points. A written answer of 2 is left blank.
    time: datetime
    is_draft: bool


@dataclass
class Known:
    """What the imports have brought of one sitting. Undoing an import puts back an earlier one."""

    files: dict[str, list[HandIn]] = field(default_factory=dict)  # By author, each download's.
    rows: dict[str, list[HandIn]] = field(default_factory=dict)  # And each worksheet's.
    is_listed: bool = False  # By a worksheet with the names in it.


def author_of(sitting, who):
    return PEOPLE[who][2] if sitting == TEAMS else who


def members_of(sitting, author):
    return [who for who in PEOPLE if author_of(sitting, who) == author]


class Term:
    def __init__(self):
        self.known = {sitting: Known() for sitting in SITTINGS}
        self.percent, self.counts, self.cap, self.weights = 10, "best", 10, {}
        self.due = {}  # By sitting and group; "" is everyone.
        self.looked = {}  # When each sitting was last graded.
        self.days = {}  # These four go by sitting and person,
        self.overrides = {}
        self.exempt = set()
        self.returned = set()
        self.by_hand = {}  # and these two by sitting and author.
        self.accepted = set()
        self.fallen = set()  # Versions whose second test has stopped passing,
        self.falls = set()  # and those for which that is still an open doubt.
        self.annulled = set()  # The units whose written question is annulled.
        self.exam = {}

    def work(self, sitting, who):
        files = self.known[sitting].files.get(author_of(sitting, who))
        return files[-1] if files else None

    def row(self, sitting, who):
        rows = self.known[sitting].rows.get(author_of(sitting, who))
        return rows[-1] if rows else None

    def is_settled(self, sitting):
        """Whether every download has had its worksheet, with the names."""
        known = self.known[sitting]
        for author, files in known.files.items():
            rows = known.rows.get(author)
            if not (known.is_listed and rows and rows[-1].time >= files[-1].time):
                return False
        return known.is_listed or not known.rows

    def handed_in(self, sitting, who):
        """When the file at hand was first sent, as far as a download and its worksheet showed."""
        known, author = self.known[sitting], author_of(sitting, who)
        version = self.work(sitting, who).version
        shown = [h for h in known.rows[author] if h in known.files[author] and h.version == version]
        return next((h for h in shown if not h.is_draft), shown[-1] if shown else None)

    def doubts(self, sitting, who):
        work, row, found = self.work(sitting, who), self.row(sitting, who), set()
        if work is None:
            found = {("not downloaded", row.time)} if row and not row.is_draft else set()
        else:
            sent = self.handed_in(sitting, who) or row
            if sent.is_draft:
                found.add(("draft", work.version))
            if row != work:
                found.add(("behind", work.version, row.time))
        author = who if work is None else author_of(sitting, who)
        return {doubt for doubt in found if (sitting, author, doubt) not in self.accepted}

    def maximum(self, sitting):
        return 8 if sitting.replace(RESIT, SOLO) in self.annulled else 10

    def deadline(self, sitting, who):
        return self.due.get((sitting, PEOPLE[who][1])) or self.due.get((sitting, ""))

    def days_late(self, sitting, who):
        team = members_of(sitting, author_of(sitting, who))
        dates = [date for member in team if (date := self.deadline(sitting, member))]
        sent, days = self.handed_in(sitting, who) or self.row(sitting, who), 0
        extension = max(self.days.get((sitting, member), 0) for member in team)
        while dates and sent.time > max(dates) + timedelta(days=extension + days):
            days += 1
        return days

    def attempt(self, sitting, who):
        """The mark out of 10, or None, and whether it is final."""
        work, doubts = self.work(sitting, who), self.doubts(sitting, who)
        version, is_open = work and work.version, bool(doubts)
        if override := self.overrides.get((sitting, who)):
            is_draft = any(doubt[0] == "draft" for doubt in doubts)
            was_draft = any(doubt[0] == "draft" for doubt in override["doubts"])
            if override["version"] == version and (is_draft or not was_draft):
                unseen = [doubt for doubt in doubts - override["doubts"] if doubt[0] != "draft"]
                return Fraction(override["mark"]), not unseen
            is_open |= version not in override["lapsed"]
        if work is None:
            return None, not is_open
        first, second = 4 * work.passes[0], 4 * (work.passes[1] and version not in self.fallen)
        if by_hand := self.by_hand.get((sitting, author_of(sitting, who))):
            first = by_hand["points"]
            is_open |= by_hand["version"] != version
        mark = Fraction(10 * (first + second), self.maximum(sitting))
        penalty = Fraction(self.percent, 10) * self.days_late(sitting, who)
        return max(mark - penalty, 0), not (is_open or version in self.falls)

    def has_begun(self, unit):
        return any(
            self.known[sitting].files
            or any(not r[-1].is_draft for r in self.known[sitting].rows.values())
            for sitting in ([SOLO, RESIT] if unit == SOLO else [unit])
        )

    def resit_version(self, who):
        work, override = self.work(RESIT, who), self.overrides.get((RESIT, who))
        if self.attempt(RESIT, who) == (None, True):
            return None
        return work and work.version, override["id"] if override else None

    def unit(self, unit, who, now):
        """As `attempt`, for the mark that counts. None if the unit does not count for them."""
        if not all(map(self.is_settled, [SOLO, RESIT] if unit == SOLO else [unit])):
            return UNKNOWN
        if (unit, who) in self.exempt:
            return None
        mark, is_final = self.attempt(unit, who)
        is_missing = (mark, is_final) == (None, True)
        if unit == SOLO and self.resit_version(who):
            override = self.overrides.get((SOLO, who))
            stands = override and override["mark"] == mark and self.override_stands(SOLO, who)
            if stands and override["resit"] == self.resit_version(who):
                return mark, is_final
            again, is_again_final = self.attempt(RESIT, who)
            if again is None:
                return mark, False
            if self.counts == "last":
                return min(again, self.cap), is_again_final
            return max(min(again, self.cap), mark or 0), is_final and is_again_final
        if is_missing and not self.has_begun(unit):
            return None
        if is_missing:
            return None, self.is_closed(unit, who, now)
        return mark, is_final

    def override_stands(self, sitting, who):
        override, work = self.overrides[sitting, who], self.work(sitting, who)
        drafts = [
            any(d[0] == "draft" for d in ds)
            for ds in (self.doubts(sitting, who), override["doubts"])
        ]
        return override["version"] == (work and work.version) and (drafts[0] or not drafts[1])

    def is_closed(self, unit, who, now):
        if (unit, who, "missing") in self.accepted:
            return True
        due, days = self.deadline(unit, who), self.days.get((unit, who), 0)
        is_returned = (unit, who) in self.returned
        if due is None:
            return is_returned and not days
        looked = now if is_returned else self.looked.get(unit)
        return bool(looked and looked > due + timedelta(days=days))

    def final(self, who, now):
        """The weighted mean, rounded once, and whether all its parts are final."""
        parts = {unit: self.unit(unit, who, now) for unit in UNITS}
        if UNKNOWN in parts.values():
            return UNKNOWN
        if self.exam:
            parts["Examen"] = Fraction(self.exam.get(who, 0)), True
        counted = [(self.weights.get(name, 1), part) for name, part in parts.items() if part]
        if not counted:
            return None, True
        mean = sum(w * (mark or 0) for w, (mark, _) in counted) / Fraction(
            sum(w for w, _ in counted)
        )
        exact = Decimal(mean.numerator) / Decimal(mean.denominator)
        rounded = float(exact.quantize(Decimal("0.01"), ROUND_HALF_UP))
        return rounded, all(is_final for _, (_, is_final) in counted)
