"""Count the planted copies that are found in sample classes, and the honest pairs that are listed.

python scripts/measure_copies.py [CLASS_FILE ...]

A class file is named after its unit. If copydetect can be imported, it is measured too.
"""

import sys
import time
from collections.abc import Iterator
from dataclasses import replace
from importlib.util import find_spec
from io import StringIO
from itertools import combinations
from pathlib import Path
from tempfile import TemporaryDirectory

import nbformat
from nbformat import NotebookNode

from course.base.folder import CourseFolder
from course.copies import Author, find_copies
from course.demo.sample_class import Sample, notebook_of, read_class
from course.grading.machine import runner_for
from course.grading.submission import prepare
from course.notebook import cells
from course.notebook.master import solved
from course.notebook.unit import Unit, read_unit
from course.scaffold import create_course

CLASSES = Path(__file__).resolve().parents[1] / "course" / "demo" / "classes"
MODEL = "model"
Pair = tuple[str, str]


def graded(course: CourseFolder, unit: Unit, samples: list[Sample]) -> Iterator[Author]:
    """Hand in each sample's notebook, and run it to learn which tests it fails."""
    (master,) = unit.masters
    work = []
    for number, sample in enumerate(samples):
        folder = course.submitted / str(number) / unit.name
        folder.mkdir(parents=True)
        nbformat.write(notebook_of(master, sample), folder / f"{master.name}.ipynb")
        work.append(prepare(course, unit, folder, tuple))
    full = {cells.grade_id(cell): cells.points(cell) for cell in master.source.cells}
    with runner_for(course, unit, None, None, ()) as runner:
        jobs = (job for number, sent in enumerate(work) for job in sent.jobs(str(number), 60))
        for outcome in runner.run(jobs):
            number = int(outcome.key.partition("/")[0])
            failed = frozenset(test for test, got in outcome.points.items() if got < full[test])
            yield Author(samples[number].name, samples[number].name, work[number].written, failed)


def judged(samples: list[Sample], pairs: list[Pair]) -> tuple[list[Sample], list[Pair]]:
    """The copiers who are listed with nobody of their source, and the pairs of two sources."""
    copied = {sample.name: sample.copies for sample in samples if sample.copies}

    def source(name: str) -> str:
        return source(copied[name]) if name in copied else name

    honest = [(one, other) for one, other in pairs if source(one) != source(other)]
    found = {name for pair in set(pairs).difference(honest) for name in pair}
    return [sample for sample in samples if sample.copies and sample.name not in found], honest


def report(label: str, samples: list[Sample], pairs: list[Pair]) -> None:
    missed, honest = judged(samples, pairs)
    copies = sum(bool(sample.copies) for sample in samples)
    print(f"  {label}: {copies - len(missed)}/{copies} copies, {len(honest)} honest pairs")


def copydetect_scores(unit: Unit, samples: list[Sample], is_code: bool) -> dict[Pair, float]:
    """On the code cells, read as Python; or on all the cells, read as plain text."""
    from copydetect import CodeFingerprint, compare_files, defaults

    def fingerprint(notebook: NotebookNode, boilerplate: list[int]) -> CodeFingerprint:
        text = "\n".join(c.source for c in notebook.cells if c.cell_type == "code" or not is_code)
        length, file = defaults.NOISE_THRESHOLD, StringIO(text)
        return CodeFingerprint("work.py", length, 1, boilerplate, filter=is_code, fp=file)

    (master,) = unit.masters
    template = list(fingerprint(master.released, []).hashes)
    notebooks = {s.name: notebook_of(master, s) for s in samples} | {MODEL: solved(master)}
    prints = {name: fingerprint(notebook, template) for name, notebook in notebooks.items()}
    return {(a, b): max(compare_files(prints[a], prints[b])[1]) for a, b in combinations(prints, 2)}


def report_copydetect(unit: Unit, samples: list[Sample], is_code: bool) -> None:
    from copydetect.defaults import DISPLAY_THRESHOLD

    scores = copydetect_scores(unit, samples, is_code)

    def above(threshold: float) -> list[Pair]:
        return [pair for pair, score in scores.items() if score > threshold]

    def errors(threshold: float) -> int:
        missed, honest = judged(samples, above(threshold))
        return len(missed) + len(honest)

    best = min((n / 100 for n in range(100, 0, -1)), key=errors)
    for which, threshold in (("default", DISPLAY_THRESHOLD), ("best", best)):
        label = f"copydetect on {'code' if is_code else 'text'}, {which} threshold {threshold}"
        report(label, samples, above(threshold))


def seconds(unit: Unit, authors: list[Author], size: int) -> str:
    """For a class of that size, made by repeating these authors."""
    repeated = [replace(authors[n % len(authors)], id=f"{n:03}") for n in range(size)]
    start = time.perf_counter()
    find_copies(unit, repeated)
    return f"{time.perf_counter() - start:.2f} s"


def measure(course: CourseFolder, path: Path) -> None:
    unit, samples = read_unit(course, path.stem), read_class(path)
    authors = sorted(graded(course, unit, samples), key=lambda author: author.id)
    pairs = [(m.students[0], (*m.students, MODEL)[1]) for m in find_copies(unit, authors)]
    print(f"{unit.name}, {len(samples)} students")
    report("course", samples, pairs)
    missed, honest = judged(samples, pairs)
    for sample in missed:
        print(f"    missed: {sample.name}, from {sample.copies} ({sample.disguise})")
    for one, other in honest:
        print(f"    honest: {one} and {other}")
    if find_spec("copydetect"):
        report_copydetect(unit, samples, is_code=True)
        report_copydetect(unit, samples, is_code=False)
    print(f"  time: {seconds(unit, authors, len(authors))}; for 300, {seconds(unit, authors, 300)}")


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        folder = create_course(Path(scratch, "course"))
        for class_file in [*map(Path, sys.argv[1:])] or sorted(CLASSES.glob("*.toml")):
            measure(folder, class_file)
