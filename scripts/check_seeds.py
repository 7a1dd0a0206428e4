"""Show that unit 3's marks don't depend on luck, with or without scaled features.

    python scripts/check_seeds.py

Runs the whole solved notebook, hidden tests included, once for each seed of the split and the
weights. One process does all 40 runs, so that TensorFlow is imported once.
"""

import contextlib
import io
import re
import sys
import tomllib
import warnings
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import matplotlib.pyplot as plt
import nbformat

from course.notebook import cells

ROOT = Path(__file__).parent.parent
UNIT = "03_red_neuronal"
SEEDS = range(20)
SEED_IN_SOURCE = re.compile(r"(random_state=|set_random_seed\()42")


def unscaled_answer() -> dict[str, str]:
    catalogue = tomllib.loads((ROOT / "tests" / "answers" / f"{UNIT}.toml").read_text("utf-8"))
    (answer,) = (right for right in catalogue["right"] if right["about"] == "no scaling")
    return {answer["cell"]: answer["code"]}


def run(seed: int, answers: dict[str, str]) -> tuple[list[str], dict[str, Any]]:
    """Return the ids of the cells that failed, and the notebook's variables."""
    notebook = nbformat.read(ROOT / "source" / UNIT / f"{UNIT}.ipynb", 4)
    variables: dict[str, Any] = {"__name__": "__main__"}
    failed = []
    reseeded = 0
    for cell in notebook.cells:
        if cell.cell_type != "code":
            continue
        source = answers.get(cells.grade_id(cell) or "", cell.source)
        source, seeds = SEED_IN_SOURCE.subn(rf"\g<1>{seed}", source)
        reseeded += seeds
        try:
            with contextlib.redirect_stdout(io.StringIO()):
                exec(source, variables)
        except Exception:
            failed.append(cell.id)
    if not reseeded:
        sys.exit("The notebook no longer uses the seed 42: update SEED_IN_SOURCE.")
    plt.close("all")
    variables["keras"].backend.clear_session()
    return failed, variables


def count_full_marks(name: str, answers: dict[str, str]) -> int:
    full_marks = 0
    for seed in SEEDS:
        failed, variables = run(seed, answers)
        if failed:
            print(f"{name}, seed {seed}: failed {', '.join(failed)}", flush=True)
            continue
        full_marks += 1
        history = variables["historia"].history
        print(
            f"{name}, seed {seed}: full marks, with sensitivity "
            f"{history['val_sensibilidad'][-1]:.2f} and specificity "
            f"{history['val_especificidad'][-1]:.2f} on validation",
            flush=True,
        )
    print(f"{name}: full marks on {full_marks} seeds out of {len(SEEDS)}")
    return full_marks


def main() -> None:
    plt.switch_backend("agg")
    warnings.filterwarnings("ignore", "FigureCanvasAgg is non-interactive")
    solutions = {"Model solution": {}, "Without scaling": unscaled_answer()}
    with TemporaryDirectory() as folder, contextlib.chdir(folder):
        counts = [count_full_marks(name, answers) for name, answers in solutions.items()]
    sys.exit(min(counts) < len(SEEDS))


if __name__ == "__main__":
    main()
