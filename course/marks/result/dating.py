"""Which of a participant's worksheet rows dates the work at hand.

A download has no dates and a worksheet no files, so they are paired as they come, in either
order: each version of the work with each new hand-in time. The web service gives both at once.
"""

from collections import defaultdict
from collections.abc import Mapping
from typing import NamedTuple

from course.marks.facts import Arrival, Import, MoodleStatus, Work
from course.marks.result.hand_ins import History


class Dating(NamedTuple):
    latest: MoodleStatus
    own: MoodleStatus | None  # When this version was first handed in, if a worksheet says.
    is_behind: bool  # Moodle has changed since, so it may hold newer work.


def date_work(
    work: Work, history: History, arrivals: list[Arrival], imports: Mapping[int, Import]
) -> Dating:
    if not arrivals:  # It was put in submitted/ by hand, or before this gradebook.
        arrivals = [Arrival(sitting=work.sitting, folder=work.folder, work=work.version)]
    if len(arrivals) == len(history) == 1 and arrivals[0].import_id == history[0].import_id:
        own_row = history[0] if arrivals[0].work == work.version else None
        return Dating(history[0], own_row, is_behind=False)  # The usual case, at once.
    downloads = {arrival.import_id: arrival for arrival in arrivals}
    rows = {status.import_id: status for status in history}
    paired: dict[str, list[object]] = defaultdict(list)  # By version, its hand-in times.
    times: dict[object, MoodleStatus] = {}
    download: Arrival | None = None
    row: MoodleStatus | None = None
    version = None
    for step in sorted(downloads.keys() | rows.keys()):
        download = downloads.get(step, download)
        if (status := rows.get(step)) and (status.time or times or status.handed_in is not False):
            if status.time not in times:
                row = status
            times[status.time] = status
        if step in downloads and downloads[step].stamp:
            row = next((one for one in reversed(history) if one.import_id <= step), None)
        if download and row and _are_of_one_moment(download, row, history, imports):
            paired[download.work].append(row.time)
            download = row = None
        if step in downloads:
            is_repeat, version = downloads[step].work == version, downloads[step].work
            if is_repeat and step in imports and imports[step].has_worksheet:
                download = None  # Its own worksheet had nothing new to say.
    own = [times[time] for time in paired[work.version] if time in times]
    latest = history[-1]
    if not own:
        is_newer_in_moodle = row is not None and download is not None
        return Dating(latest, row if is_newer_in_moodle else None, is_newer_in_moodle)
    first_sent = next((status for status in own if status.handed_in is not False), own[-1])
    return Dating(latest, first_sent, own[-1].time != latest.time)


def is_superseded(version: str, arrivals: list[Arrival]) -> bool:
    """Whether other work first came after this version did."""
    versions = list(dict.fromkeys(arrival.work for arrival in arrivals))
    return version in versions[:-1]


def _are_of_one_moment(
    download: Arrival, row: MoodleStatus, history: History, imports: Mapping[int, Import]
) -> bool:
    """Not if the student handed in between the one's import and the other's."""
    is_exact = download.stamp and row.import_id <= download.import_id
    if is_exact or not {download.import_id, row.import_id} <= imports.keys():
        return True
    first, last = sorted(imports[one.import_id].time for one in (download, row))
    return not any(status.time and first < status.time <= last for status in history)
