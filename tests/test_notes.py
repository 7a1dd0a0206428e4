"""Notes are data, worded in either language."""

import json
import re
from dataclasses import asdict
from string import Formatter

from course.model.notes import Note, stored_note, wordings
from course.run.wire.messages import Cause, Finding
from tests.units.bench import ROOT


def test_both_languages_use_the_same_details():
    for code, (english, spanish) in wordings().items():
        details = [
            {field for _, field, *_ in Formatter().parse(t) if field} for t in (english, spanish)
        ]
        assert details[0] == details[1], code


def test_every_code_has_a_wording_and_every_wording_a_use():
    source = "".join(path.read_text("utf-8") for path in (ROOT / "course").rglob("*.py"))
    made = {*Cause, *Finding, *(f"told_{cause}" for cause in Cause)}
    named = re.findall(r'(?:Note|\.note|Unreadable|Refused)\(\s*f?"([^"]+)"', source)
    assert (
        made | set(named) - {"told_{result.cause}"}
        <= wordings().keys()
        <= made | set(re.findall(r'"(\w+)"', source))
    )


def test_a_stored_note_is_worded_when_it_is_shown():
    cells = [Note("their_cell", number=n) for n in range(7)]
    note = Note("took_cells", cell="{x}", sources=cells, review=True)
    assert stored_note(json.loads(json.dumps(asdict(note)))) == note
    assert str(note).endswith("their cell 4 and 2 more for the answer.")
    assert note.worded("es").startswith("{x}: se ha tomado como respuesta su celda 0, su celda 1")


def test_a_note_of_format_1_keeps_its_sentence():
    note = stored_note({"text": "Kept {this}.", "needs_review": True})
    assert (str(note), note.needs_review) == ("Kept {this}.", True)
