"""This computer: what works on it, the yes to running unconfined, and adding TensorFlow."""

from collections.abc import Callable

from course.base import computer, tensorflow
from course.base.notes import Note
from course.desk.request import Reply, Request
from course.desk.runs import Run
from course.desk.views import moodle, unit
from course.doctor import examine


def show(request: Request) -> Reply:
    return request.page("computer.html", run=request.desk.opened and request.desk.runs.last())


def findings(request: Request) -> Callable[[], Reply]:
    def reply() -> Reply:
        terms = {
            "findings": examine(request.desk.opened),
            "has_a_yes": computer.allows_unconfined(),
            "may_add": bool(request.desk.opened and tensorflow.requirements()),
        }
        return {"html": request.page("findings.html", **terms)}

    return reply


def answer(request: Request) -> Callable[[], Reply] | Reply:
    """Remember the teacher's answer. After a yes, go on with the run that asked."""
    computer.allow_unconfined(is_yes := request["permiso"] == "si")
    if is_yes and request["tarea"] == "pull":
        return moodle.pull(request)
    if is_yes and request["unidad"]:
        return unit.grade(request, request["unidad"])
    if request["tarea"]:
        request.desk.runs.clear()
        return request.done()
    return request.done(Note("unconfined_allowed" if is_yes else "unconfined_refused"))


def add_tensorflow(request: Request) -> Reply:
    name = request["unidad"] and request.unit(request["unidad"]).name
    request.desk.runs.start(Run(name, "tensorflow", stage=Note("adding_tensorflow", mb=0)))
    return request.done()
