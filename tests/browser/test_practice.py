"""The practice page on a phone's screen, as a student uses it."""

import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from playwright.sync_api import expect

from tests.problems.solvers import SOLVERS, numbers_in
from tests.teacher.kit import Course

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("browser")]
BAYES = "¿Me creo este positivo?"
OWN = """
from course.problems import WHOLE, Problem, family

@family("tarea", "Miles </script><b>", "Explain it")
def thousands(rng):
    n = rng.randint(2000, 9000)
    return Problem(f"Resta 1 a {n}.", n - 1, ["Uno menos."], {}, WHOLE, lambda axes: axes.plot([n]))
"""


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    course = Course(tmp_path_factory.mktemp("practice"), ours=["02_bayes"])
    (course.root / "problems").mkdir()
    (course.root / "problems" / "own.py").write_text(OWN, "utf-8")
    course.ok("site", "web")
    return course.root / "web"


@pytest.fixture
def page(browser, site):
    with browser.new_context(viewport={"width": 375, "height": 667}) as context:
        errors = []
        context.on("weberror", lambda error: errors.append(error.error))
        page = context.new_page()
        page.goto((site / "practica.html").as_uri() + "#02_bayes")
        yield page
        assert not errors


def choose(page, title):
    if not page.locator("#forget").is_visible():
        page.click("#progress summary")
    page.get_by_role("button", name=title).click()


def solved(page):
    text = page.inner_text("#statement")
    return SOLVERS[page.inner_text("#title")](text, *numbers_in(text))


def reply(page, typed):
    page.fill("#typed", typed)
    page.press("#typed", "Enter")
    return page.inner_text("#verdict")


def test_a_number_is_read_however_it_is_typed(page):
    choose(page, BAYES)
    answer = solved(page)[0]
    for typed in ["", "no sé", "0,1,2", "1/3", "1e-3", "<b>1</b>", "-"]:
        assert "solo un número" in reply(page, typed)
    assert not page.locator("#solution").is_visible()
    text = f"{answer:.3f}"
    for typed in [
        text,
        text.replace(".", ","),
        f" {text[1:]} ",
        text.replace(".", "'"),
        str(answer),
    ]:
        assert "Correcto" in reply(page, typed)
    expect(page.locator("#solution")).to_be_visible()
    assert "Casi" in reply(page, f"{answer + 0.005:.3f}")
    assert "porcentaje" in reply(page, f"{100 * answer:.1f} %")
    assert "No es ese número" in reply(page, "-3")
    expect(page.locator("#progress tr", has_text=BAYES)).to_contain_text("✓ 1 de 1")


def test_a_slip_is_named_and_the_problem_outlasts_a_visit_to_the_lesson(page):
    choose(page, BAYES)
    statement, slip = page.inner_text("#statement"), solved(page)[1]["prevalencia_ignorada"]
    assert "no has tenido en cuenta la prevalencia" in reply(page, f"{slip:.3f}")
    page.click("#verdict a")
    expect(page.locator(":target")).to_have_text("La prevalencia lo cambia todo")
    page.go_back()
    expect(page.locator("#verdict")).to_contain_text("prevalencia")
    assert page.inner_text("#statement") == statement
    assert "Correcto" in reply(page, f"{solved(page)[0]:.3f}")
    expect(page.locator("#progress tr", has_text=BAYES)).to_contain_text("↻ 0 de 1")


def test_what_was_missed_comes_back_with_new_numbers_until_it_is_right(page):
    missed, statement = page.inner_text("#title"), page.inner_text("#statement")
    page.click("#worked summary")
    page.reload()
    titles = []
    for _ in range(6):
        page.click("#next")
        titles.append(page.inner_text("#title"))
        assert page.locator("#again").is_visible() == (titles[-1] == missed)
        assert page.inner_text("#statement") != statement
        assert page.evaluate("document.documentElement.scrollWidth") == 375
        assert "Correcto" in reply(page, f"{solved(page)[0]:.3f}")
    assert [title == missed for title in titles] == [False, False, True, False, False, False]
    expect(page.locator("#summary")).to_have_text("4 de 4 tipos")
    page.on("dialog", lambda dialog: dialog.accept())
    choose(page, "Borrarlo")
    page.reload()
    expect(page.locator("#summary")).to_have_text("0 de 4 tipos")


def test_a_teachers_family_shows_its_figure_and_takes_thousands(page):
    page.select_option("#unit", "tarea")
    expect(page.locator("#title")).to_have_text("Miles </script><b>")
    page.wait_for_selector("#figure")
    assert page.locator("#figure").evaluate("image => image.decode().then(() => image.width)") > 300
    answer = numbers_in(page.inner_text("#statement"))[1] - 1
    for separator in ["", ".", " "]:
        assert "Correcto" in reply(page, f"{answer:,}".replace(",", separator))
    assert "Explain it" in reply(page, str(answer + 1))


def test_it_works_where_storage_is_spoilt_or_forbidden(page):
    forbid = "Object.defineProperty(window, 'localStorage', {get() { throw Error() }})"
    for script in ["localStorage.setItem(localStorage.key(0), '{')", forbid]:
        page.add_init_script(script)
        page.reload()
        assert "Correcto" in reply(page, f"{solved(page)[0]:.3f}")
        expect(page.locator("#summary")).to_have_text("1 de 4 tipos")


def test_it_opens_again_when_its_server_is_out_of_reach(page, site):
    handler = partial(SimpleHTTPRequestHandler, directory=site)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        address = f"http://127.0.0.1:{server.server_port}/practica.html#02_bayes"
        page.goto(address)
        page.evaluate("navigator.serviceWorker.ready.then(() => true)")
        server.shutdown()
    session = page.context.new_cdp_session(page)
    session.send("Network.clearBrowserCache")
    page.goto("about:blank")
    page.goto(address)
    assert "Correcto" in reply(page, f"{solved(page)[0]:.3f}")
