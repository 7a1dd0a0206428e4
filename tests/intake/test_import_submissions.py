import errno
import stat
import unicodedata
import zipfile
from dataclasses import replace
from pathlib import Path

import pytest

from course.base.errors import CourseError
from course.intake import limits
from course.people.sender import Sender, read_sender
from course.rebuild import find_work
from tests.intake.importing import import_submissions
from tests.intake.packing import as_bytes, snapshot, symlink, write, zipped
from tests.rebuild.edits import solved
from tests.rebuild.masters import plain_unit, small_unit

UNIT = small_unit()
NEXT_UNIT = replace(UNIT, name="02_next")
NAME = "01_small.ipynb"


@pytest.fixture
def submitted(tmp_path):
    return write(tmp_path / "course", {}) / "submitted"


@pytest.fixture
def load(tmp_path, submitted):
    def load(files, unit=UNIT):
        archive = tmp_path / "download.zip"
        archive.write_bytes(files if isinstance(files, bytes) else zipped(files))
        return import_submissions(archive, submitted, unit)

    return load


def ids(imported):
    return [student.id for student in imported.students]


def work_in(submitted):
    return {path: data for path, data in snapshot(submitted).items() if "/." not in f"/{path}"}


def moodle(name, participant):
    return f"{name}_{participant}_assignsubmission_file/{NAME}"


@pytest.mark.parametrize("wrapper", ["", "entregas/", "descarga/01_small/"])
@pytest.mark.parametrize("as_zip", [False, True])
@pytest.mark.parametrize(
    ("pattern", "stored"),
    [
        ("{name}/x.ipynb", "x.ipynb"),
        ("{name}/sub/x.ipynb", "sub/x.ipynb"),
        ("{name}/01_small/x.ipynb", "x.ipynb"),
        ("{name}.ipynb", "{name}.ipynb"),
        ("{name}_01_small.ipynb", "{name}_01_small.ipynb"),
        ("{name}.zip", "{name}.zip"),
        ("{name}_{id}_assignsubmission_file/sub/x.ipynb", "sub/x.ipynb"),
        ("{name}_{id}_assignsubmission_file_/x.ipynb", "x.ipynb"),
        ("{name}_{id}_assignsubmission_file_x_1.ipynb", "x_1.ipynb"),
    ],
)
def test_every_layout_gives_each_student_a_folder(
    tmp_path, submitted, load, pattern, stored, as_zip, wrapper
):
    names = ["Ana Muñoz [B]", "José (2º), O'Neil"]
    files = {
        wrapper + unicodedata.normalize("NFD", pattern.format(name=name, id=n)): name.encode()
        for n, name in enumerate(names)
    } | {"__MACOSX/._x": b"", ".DS_Store": b""}
    if as_zip:
        imported = load(files)
    else:
        imported = import_submissions(write(tmp_path / "in", files), submitted, UNIT)
    assert [(s.id, s.name) for s in imported.students] == [(name, name) for name in names]
    assert imported.warnings == []
    assert work_in(submitted) == {
        f"{name}/01_small/{unicodedata.normalize('NFD', stored.format(name=name))}": name.encode()
        for name in names
    }


@pytest.mark.parametrize(
    "paths",
    [
        [f"ana/{NAME}"],
        ["ana/tarea.ipynb", "ana/helpers/a.py"],
        [f"ana/{NAME}", f"ana/Copia de {NAME}"],
        [f"ana/{NAME}", "ana/borrador.ipynb"],
        [f"ana/01_small/{NAME}"],
        [f"entregas/ana/{NAME}"],
        [f"entregas/ana/01_small/{NAME}"],
        ["download/ana.ipynb"],
        [moodle("ana", 7)],
    ],
)
def test_a_class_of_one(load, paths):
    assert ids(load(dict.fromkeys(paths, b"x"))) == ["ana"]


def test_imported_work_is_found_without_notes(load, submitted):
    load({moodle("Ana", 7): as_bytes(solved(UNIT.masters[0]))})
    folder = submitted / "Ana" / UNIT.name
    assert find_work(folder, UNIT).notes == []
    assert read_sender(folder) == Sender("Ana", "moodle", "7", "Ana_7_assignsubmission_file")


def test_nbgraders_layout_brings_only_this_unit(load, submitted):
    stamped = ["ana/01_small", "ana/02_next", "luis/02_next"]
    load({f"{folder}/{name}": b"x" for folder in stamped for name in (NAME, "timestamp.txt")})
    assert set(work_in(submitted)) == {f"ana/01_small/{NAME}", "ana/01_small/timestamp.txt"}


def test_loose_notebooks_of_a_unit_with_several_are_one_students(load):
    files = {f"{who}_problem{n}.ipynb": b"x" for who in ("ana", "luis") for n in (1, 2)}
    assert ids(load(files, plain_unit())) == ["ana", "luis"]


def test_what_is_nobodys_is_listed(load):
    imported = load({"ana.ipynb": b"a", "ana.html": b"a", "luis.pdf": b"l", "notas.csv": b""})
    assert ids(imported) == ["ana", "luis"]
    assert "notas.csv" in str(imported.warnings[0])


def test_a_class_list_beside_the_top_folder_does_not_make_it_a_student(load):
    files = {"lista.csv": b"", "clase/ana.ipynb": b"a", "clase/luis.ipynb": b"l"}
    assert ids(load(files)) == ["ana", "luis"]


def test_moodles_folders_may_be_sorted_into_groups(load):
    files = {f"A/{moodle('Ana', 1)}": b"a", f"B/{moodle('Luis', 2)}": b"l"}
    assert ids(load(files)) == ["Ana", "Luis"]


def test_a_lone_zip_may_be_the_whole_class_so_the_teacher_is_told(load):
    assert "one student's" in str(load({"clase.zip": zipped({"ana.ipynb": b"a"})}).warnings[0])


def test_notebooks_that_name_no_student_are_kept_apart(load):
    imported = load({f"clase/01_small ({n}).ipynb": b"x" for n in range(5)})
    assert len(imported.students) == 5
    assert "name no student" in str(imported.warnings[0])


def test_numbered_students_are_not_taken_for_canvas(load):
    assert ids(load({f"{n}_{NAME}": b"x" for n in ("a_1", "a_2", "77")})) == ["77", "a_1", "a_2"]


def test_names_from_macos_and_windows_keep_their_accents(load):
    archive = zipped({"JosXX/x.ipynb": b"a", "NuYez\\x.ipynb": b"b"})
    archive = archive.replace(b"JosXX", "José".encode()).replace(b"NuYez", "ÁÍñÓz".encode("cp850"))
    assert ids(load(archive)) == ["José", "ÁÍñÓz"]


def test_ids_are_safe_folder_names_and_never_shared(load, submitted):
    names = ["a*b", "a?b", "Eva", "eva", "é", "e\u0301", "CON", "fin.", "ñ" * 200]
    files = {f"{name}/x.ipynb": name.encode() for name in names} | {"Eva.ipynb": b"loose"}
    imported = load(files)
    assert len({id_.casefold() for id_ in ids(imported)}) == len(files)
    assert not set("".join(ids(imported))) & set("*?")
    assert sorted(work_in(submitted).values()) == sorted(files.values())
    assert load(files) == imported


def test_a_moodle_student_is_one_person_across_units(load, submitted):
    load({moodle("Ana", 1): b"a", moodle("Luis", 2): b"l"})
    online = "Ana_9_assignsubmission_onlinetext/onlinetext.html"
    imported = load({moodle("Luis", 1): b"l", moodle("Ana", 9): b"a", online: b""}, NEXT_UNIT)
    assert (ids(imported), imported.warnings) == (["Ana", "Luis"], [])
    assert read_sender(submitted / "Ana" / "02_next").participant == "9"


def test_moodle_namesakes_are_kept_apart_and_reported(load):
    both = {moodle("Ana", 1): b"a", moodle("Ana", 2): b"b"}
    assert ids(load(both)) == ids(load(both)) == ["Ana (1)", "Ana (2)"]
    imported = load({moodle("Ana", 1): b"c"}, NEXT_UNIT)
    assert ids(imported)[0] not in ("Ana (1)", "Ana (2)")
    assert [other for _, other in imported.questions] == ["Ana (1)", "Ana (2)"]


def test_a_namesake_who_hands_in_later_replaces_nobody(load, submitted):
    load({moodle("Ana", 2): b"first"})
    with pytest.raises(CourseError, match="If it is the resit"):
        load({moodle("Ana", 1): b"second"})
    load({moodle("Ana", 1): b"second", moodle("Ana", 2): b"first"})
    assert work_in(submitted) == {
        f"Ana/01_small/{NAME}": b"first",
        f"Ana (1)/01_small/{NAME}": b"second",
    }


@pytest.mark.parametrize(
    ("first", "later", "expected"),
    [
        ("Ana Garcia", "Ana García López", "Ana Garcia"),
        ("Participant 5", "Ana Gil", "Participant 5"),
        ("Ana García López", "Eva García López", "Eva García López"),
    ],
)
def test_a_name_may_change_between_downloads(load, first, later, expected):
    load({moodle(first, 5): b"a"})
    assert ids(load({moodle(later, 5): b"b"})) == [expected]


@pytest.mark.parametrize("label", ["Participante", "Participant 5"])
def test_a_blind_label_is_not_one_person_across_units(load, label):
    first, later = load({moodle(label, 5): b"a"}), load({moodle(label, 5): b"b"}, NEXT_UNIT)
    assert ids(first) != ids(later)
    assert later.questions == [(id, "") for id in sorted(ids(first) + ids(later))]


def test_canvas_ids_tell_namesakes_apart_in_every_unit(load, submitted):
    first = load(
        {
            f"garciaana_11_500_{NAME}": b"a",
            "garciaana_LATE_12_501_tarea-1.ipynb": b"b",
            "garciaana_LATE_12_502_modelo.keras": b"m",
            "anon_x7Kq2_503_tarea.ipynb": b"c",
        }
    )
    assert ids(first) == ["anon", "garciaana (11)", "garciaana (12)"]
    assert first.warnings == []
    assert work_in(submitted)["garciaana (12)/01_small/modelo.keras"] == b"m"
    assert ids(load({"garciaana_12_900_x.ipynb": b"b"}, NEXT_UNIT)) == ["garciaana (12)"]


def test_a_student_cannot_supply_the_timestamp_or_the_record(load, submitted):
    top = "Ana_1_assignsubmission_file"
    load({f"{top}/timestamp.txt": b"2000-01-01", f"{top}/.submission.json": b"{}"})
    assert work_in(submitted) == {"Ana/01_small/timestamp (2).txt": b"2000-01-01"}
    assert read_sender(submitted / "Ana" / "01_small").name == "Ana"


def test_a_newer_download_touches_only_what_changed_and_keeps_the_old(load, submitted):
    load({"ana/x.ipynb": b"same", "luis/x.ipynb": b"old", "eva/x.ipynb": b"eva"})
    unchanged = (submitted / "ana/01_small/x.ipynb").stat().st_ino
    load({"ana/x.ipynb": b"same", "luis/y.ipynb": b"new"})
    assert (submitted / "ana/01_small/x.ipynb").stat().st_ino == unchanged
    assert sorted(work_in(submitted).values()) == [b"eva", b"new", b"same"]
    assert (submitted / ".replaced/luis/01_small/1/x.ipynb").read_bytes() == b"old"


def test_an_older_download_is_pointed_out(load):
    old, new = ({"ana/x.ipynb": b"same", "luis/x.ipynb": work} for work in (b"old", b"new"))
    assert load(old).warnings == load(new).warnings == []
    (warning,) = load(old).warnings
    assert "earlier work of luis." in str(warning)
    assert load(new).warnings == []


def link(target):
    info = zipfile.ZipInfo("luis/x.ipynb")
    info.external_attr = (stat.S_IFLNK | 0o777) << 16
    return {info: target}


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        (b"", "not a ZIP"),
        (zipped({"ana/x.ipynb": b"x"})[:-25], "damaged"),
        (
            zipped({"a/x": b"", zipfile.ZipInfo("z/x"): b"GOOD"}).replace(b"GOOD", b"BAD!"),
            "damaged",
        ),
        ({}, "no submission"),
        ({"__MACOSX/x": b"", "leeme.txt": b"hola"}, "no submission"),
        ({"ana/x.ipynb": b"", "luis/../../x": b""}, "points outside"),
        ({"ana/x.ipynb": b"", "..\\x": b""}, "points outside"),
        ({"/x.ipynb": b""}, "points outside"),
        ({"C:/x.ipynb": b""}, "points outside"),
        (link("../../x"), "points outside"),
        (link("/x"), "points outside"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_archive_is_refused_and_nothing_is_written(load, submitted, files, cause):
    with pytest.raises(CourseError, match=cause):
        load(files)
    assert not submitted.exists()


def test_a_folder_is_refused_if_missing_oversized_or_linked_outside(tmp_path, submitted):
    origin = tmp_path / "in"
    with pytest.raises(CourseError, match="There is no"):
        import_submissions(origin, submitted, UNIT)
    with (write(origin, {}) / "ana.ipynb").open("wb") as sparse:
        sparse.truncate(limits.ARCHIVE_BYTES + 1)
    with pytest.raises(CourseError, match="limit of 10,000 MB"):
        import_submissions(origin, submitted, UNIT)
    symlink(origin / "luis.ipynb", write(tmp_path, {"secret": b""}) / "secret")
    with pytest.raises(CourseError, match="points outside"):
        import_submissions(origin, submitted, UNIT)
    assert not submitted.exists()


def test_a_disk_that_fills_leaves_every_submission_as_it_was(tmp_path, load, submitted):
    resource = pytest.importorskip("resource")
    load({"ana/x.ipynb": b"old", "luis/x.ipynb": b"old"})
    before = snapshot(submitted)
    origin = write(tmp_path / "in", {"ana/x.ipynb": b"new", "luis/x.ipynb": bytes(9_000_000)})
    usual = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (8_000_000, usual[1]))
    try:
        with pytest.raises(CourseError, match="Could not copy"):
            import_submissions(origin, submitted, UNIT)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, usual)
    assert snapshot(submitted) == before


def test_a_swap_that_fails_halfway_puts_the_earlier_work_back(load, submitted, monkeypatch):
    load({"ana/x.ipynb": b"old"})
    rename = Path.replace

    def failing(path, target):
        if path.parent.parent.name == ".arrived":
            raise OSError(errno.ENOSPC, "No space left on device")
        return rename(path, target)

    monkeypatch.setattr(Path, "replace", failing)
    with pytest.raises(CourseError, match="No space"):
        load({"ana/x.ipynb": b"new"})
    assert work_in(submitted) == {"ana/01_small/x.ipynb": b"old"}


def test_a_student_whose_first_name_is_a_full_stop(load):
    assert ids(load({moodle(". Muestra", 2): b"", moodle(".Otra", 3): b""})) == ["Muestra", "Otra"]


@pytest.mark.parametrize("users", [["alu_1"], ["alu_1", "alu_2"], ["alu_1", "muestra"]])
def test_blackboards_users_keep_their_ids_across_units(load, submitted, users):
    for unit, task in [(UNIT, "Tarea_1"), (NEXT_UNIT, "La otra")]:
        files = {}
        for user, day in [(users[0], 1), *((user, 2) for user in users)]:
            stem = f"{task}_{user}_attempt_2026-10-0{day}-10-00-00"
            files |= {f"{stem}_a_b.ipynb": b"", f"{stem}.txt": f"Name: Muestra ({user})\r\n"}
        assert ids(load(files, unit)) == users
    assert len(list(submitted.glob("alu_1/01_small/*/a_b.ipynb"))) == 2


@pytest.mark.parametrize("folder", ["Abgaben", "Submissions", "Envíos"])
def test_iliass_students_keep_their_ids_across_units(load, folder):
    students = ["Muestra_Otra_mo_12", "Muestra_Una_mu_7"]
    for unit, task in [(UNIT, "Tarea"), (NEXT_UNIT, "La otra")]:
        files = {f"{task}/{folder}/{student}/{NAME}": b"" for student in students}
        assert ids(load(files | {f"{task}/{task}.xlsx": b""}, unit)) == students


def test_a_path_longer_than_windows_allows(load, submitted):
    deep = "/".join(["carpeta " * 12 + "fin"] * 3)
    load({f"ana/{deep}/{NAME}": as_bytes(solved(UNIT.masters[0])), "luis/x.ipynb": b""})
    assert find_work(submitted / "ana" / UNIT.name, UNIT).notebooks
