"""The text of macOS's profile. Whether it confines, only the trial on a Mac can say."""

import re
from pathlib import Path

from course.run.confinement.paths import Readable
from course.run.confinement.seatbelt import profile

ODD = '/Users/José "Pepe"/a\\") (allow default) ("'


def test_it_refuses_by_default_and_a_path_stays_text():
    readable = Readable(files=[ODD], trees=["/usr/lib"], listings=[], data=[])
    text = profile(readable, [Path("work")])
    strings = re.findall(r'"((?:[^"\\]|\\.)*)"', text)
    assert ODD in [re.sub(r"\\(.)", r"\1", string) for string in strings]
    rules = re.sub(r'"(?:[^"\\]|\\.)*"', "", text)
    assert rules.split()[:4] == ["(version", "1)", "(deny", "default)"]
    assert rules.count("(") == rules.count(")")
    assert "allow default" not in rules
    assert "network" not in rules
    (writing,) = (line for line in text.splitlines() if "file-write*" in line)
    assert writing.endswith('(subpath "work"))')
