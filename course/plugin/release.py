"""`nbgrader generate_assignment` and formgrader's Generate button, by `course release`."""

from nbgrader.api import Gradebook

from course.base.folder import CourseFolder
from course.notebook.unit import read_unit
from course.plugin.stand_in import StandIn
from course.release import release_units


class Releaser(StandIn):
    def work(self, course: CourseFolder, gradebook: Gradebook, units: list[str]) -> None:
        due = [name for name in units if self.parent.force or not (course.release / name).exists()]
        release_units(course, gradebook, [read_unit(course, name) for name in due])
        for name in units:
            done = "released" if name in due else "skipped, as it is released and --force is off"
            self.parent.log.info("%s: %s", name, done)
