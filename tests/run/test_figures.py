"""The kernel's quicker way to a PNG gives the picture that Jupyter gives."""

import pytest

from course.run.host.runner import Runner
from tests.run.notebooks import job, student

DRAW = """
import matplotlib.pyplot as plt
from IPython.core.pylabtools import print_figure
figure, axes = plt.subplots(1, 2, figsize=(4, 2), layout={layout!r})
axes[0].plot([0, 1000], label="a")
axes[0].set(xlabel="x", title="t")
figure.colorbar(axes[1].imshow([[0, 1]]))
figure.legend(loc="upper left", bbox_to_anchor=(1, 1))
"""


@pytest.mark.parametrize("layout", [None, "constrained", "tight"])
def test_a_figure_is_the_same_as_in_jupyter(layout):
    draw = DRAW.format(layout=layout)
    ours = student(draw + "plt.show()")
    theirs = student(draw + "print(print_figure(figure, base64=True))\nplt.close()")
    with Runner(1) as runner:
        shown, printed = (
            cell.outputs[-1] for cell in runner.run_one(job(ours, theirs)).notebook.cells
        )
    assert shown.data["image/png"].strip() == printed.text.strip()
