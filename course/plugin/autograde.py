"""`nbgrader autograde` and formgrader's Autograde button, by the pipeline of `course grade`."""

from nbgrader.api import Gradebook
from traitlets.config import Config

from course.base.errors import CourseError
from course.base.folder import CourseFolder
from course.base.settings import Confinement
from course.grading import Options, UnitGrader
from course.notebook.unit import read_unit
from course.plugin.stand_in import StandIn


class Grader(StandIn):
    def work(self, course: CourseFolder, gradebook: Gradebook, units: list[str]) -> None:
        typed = Config(getattr(self.parent.parent, "cli_config", {}))
        options = Options(force=self.parent.force, unconfined=Confinement(config=typed).unconfined)
        log, unreadable = self.parent.log, []
        for name in units:
            grader = UnitGrader(course, gradebook, read_unit(course, name), options)
            summary = grader.grade(self.parent.create_student)
            log.info("%s: %d graded, %d unchanged", name, summary.graded, summary.unchanged)
            for folder in grader.folders:
                result = summary.results.of_folder(name, folder)
                for note in result.notes:
                    log.warning("%s: %s", folder, note)
                if result.status == "unreadable":
                    unreadable.append(folder)
        if unreadable:
            raise CourseError(f"Not graded, for the reasons above: {', '.join(unreadable)}.")
