"""Plans who a Moodle course's students are. Once an account is known, it alone says who is who."""

from collections.abc import Collection
from dataclasses import replace

from course.base.notes import Note
from course.imports.people_tables import Who, match_rows, plan_person
from course.imports.plan import Plan
from course.marks.facts import Sighting
from course.moodle.service.courses import Member, MoodleCourse
from course.people.forgotten import trace_of_user


def plan_members(
    plan: Plan, remote: MoodleCourse, users: Collection[int], class_groups: list[str]
) -> dict[int, Who]:
    """By user, less those who were erased. Each one's `id` is the one that they have here."""
    members = [remote.members[user] for user in users if user in remote.members]
    groups = {m.user: [g for g in m.groups if g in (class_groups or m.groups)] for m in members}
    rows = {
        member.user: who
        for member in members
        if (who := _who(member, remote.moodle.account(member.user), groups[member.user]))
        and plan.admits(who.name, who.email, trace_of_user(who.account))
    }
    if len(rows) < len(members):
        plan.notes.append(Note("erased_rows", count=len(members) - len(rows)))

    matches, last = match_rows(plan, [*rows.values()]), _last_seen(plan)
    new, in_several = [], []
    for user, who in rows.items():
        seen = plan_person(plan, who, matches[who.key], is_from_roster=True)
        rows[user] = replace(who, id=seen.person)
        if last.get(who.account) != _gist(seen):
            plan.add(seen)
        if not matches[who.key].id:
            new.append(seen.person)
        known = plan.people.get(seen.person)
        if len(groups[user]) > 1 and not (known and known.group):
            in_several.append(seen.person)
    remarks = {"members_enrolled": new, "in_several_groups": in_several}
    plan.notes += [Note(code, count=len(ids)) for code, ids in remarks.items() if ids]
    plan.look_again()
    return rows


def _who(member: Member, account: str, groups: list[str]) -> Who:
    return Who(
        place=Note("as_written", text=member.name),
        cells=[],
        name=member.name,
        surname=member.surname,
        email=member.email,
        group=groups[0] if len(groups) == 1 else "",
        id="",
        account=account,
    )


def _last_seen(plan: Plan) -> dict[str, tuple[str, ...]]:
    return {one.account: _gist(one) for one in plan.record[Sighting] if one.account}


def _gist(sighting: Sighting) -> tuple[str, ...]:
    return sighting.name, sighting.surname, sighting.email, sighting.group
