"""Makes a new course folder from the units that ship with this package."""

import shutil
from pathlib import Path

from course.gradebook import open_gradebook
from course.model.errors import CourseError
from course.model.folder import CourseFolder
from course.model.writing import write_files
from course.release import release_units
from course.scaffold.shipped import RECORD, content_digest, encode_record, shipped_files

_PRIVATE = ["submitted/", "autograded/", "feedback/", "reports/", "exchange/", ".course/"]
_GITIGNORE = ["# Students' data", *_PRIVATE, "gradebook.db*", "grades.*", "", "handouts/", ""]


def create_course(root: Path) -> CourseFolder:
    if root.exists() and not (root.is_dir() and not any(root.iterdir())):
        raise CourseError(f"{root} already exists and is not empty. Choose a new folder.")
    existed, files = root.exists(), shipped_files()
    record = encode_record({name: content_digest(name, data) for name, data in files.items()})
    try:
        write_files(root, files | {RECORD: record, ".gitignore": "\n".join(_GITIGNORE).encode()})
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
