"""Makes a new course folder from the units that ship with this package."""

import shutil
from pathlib import Path

from course.gradebook import open_gradebook
from course.model.errors import CourseError
from course.model.folder import CONFIG_FILE, CourseFolder
from course.release import release_units

_PRIVATE = ["submitted/", "autograded/", "feedback/", "reports/", "exchange/", ".course/"]
_GITIGNORE = ["# Students' data", *_PRIVATE, "gradebook.db*", "grades.*", "", "handouts/", ""]


def create_course(root: Path) -> CourseFolder:
    if root.exists() and not (root.is_dir() and not any(root.iterdir())):
        raise CourseError(f"{root} already exists and is not empty. Choose a new folder.")
    template, existed = _template(), root.exists()
    try:
        litter = shutil.ignore_patterns(".*", "__pycache__", "mi_modelo.keras")
        shutil.copytree(
            template / "source", root / "source", ignore=litter, copy_function=shutil.copyfile
        )
        shutil.copyfile(template / CONFIG_FILE, root / CONFIG_FILE)
        (root / ".gitignore").write_text("\n".join(_GITIGNORE), "utf-8")
        course = CourseFolder.at(root)
        with open_gradebook(course) as gradebook:
            release_units(course, gradebook, [course.unit(name) for name in course.unit_names()])
    except BaseException:
        # A half-made folder would make the next attempt refuse.
        shutil.rmtree(root, ignore_errors=True)
        if existed:
            root.mkdir(exist_ok=True)
        raise
    return course


def _template() -> Path:
    """The wheel carries its own copy; a checkout is itself a course folder."""
    package = Path(__file__).parents[1]
    return package / "template" if (package / "template").is_dir() else package.parent
