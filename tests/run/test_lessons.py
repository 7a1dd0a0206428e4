"""A lesson's figures are rendered once for a class, and no picture shows another's data."""

from tests.run.notebooks import check, job, printed, student, teacher

DRAWINGS = [
    "plt.plot([1, n])",
    "plt.plot(pd.Series([1, n, 9]))",
    "plt.bar(['a', 'b', 'c'], [1, n, 9])",
    "plt.bar(['a', str(n)], [1, 2])",
    "plt.scatter([1, 2, 3], [1, 2, 3], c=[1, n, 9])",
    "plt.imshow([[1, n, 9]])",
    "plt.imshow([[1, 2]], vmax=n)",
    "plt.fill_between([1, 2, 3], [1, n, 9])",
    "plt.axvline(n / 10)",
    "plt.title(n)",
    "plt.xlim(0, n)",
    "plt.plot([1, 2], color=f'C{n}')",
]
SET_UP = """
    import matplotlib.pyplot as plt, pandas as pd
    n, renders = 2, []
    def small():
        plt.figure(figsize=(1, 1), dpi=30).canvas.mpl_connect("draw_event", renders.append)
        plt.yticks([])
    """


def submission(n):
    return job(
        teacher(SET_UP),
        student(f"n = {n}"),
        *(teacher(f"small()\n{drawing}\nplt.show()") for drawing in DRAWINGS),
        check("a", "print(len({event.canvas.figure for event in renders}))"),
    )


def pictures(outcome):
    return [cell.outputs for cell in outcome.notebook.cells[2:-1]]


def test_only_what_differs_from_the_teachers_own_is_rendered(runner, monkeypatch):
    monkeypatch.setattr("course.run.lessons._WORTHWHILE", 2)
    first, same, other = (runner.run_one(submission(n)) for n in (2, 2, 3))
    rendered = [int(printed(outcome.notebook.cells[-1])) for outcome in (first, same, other)]
    assert rendered == [len(DRAWINGS), 0, len(DRAWINGS)]
    assert pictures(same) == pictures(first)
    for (output,) in pictures(same) + pictures(other):
        assert output.data.keys() == {"image/png", "text/plain"}
