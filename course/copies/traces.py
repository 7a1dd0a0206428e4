"""What a file keeps from where it came from: solution markers, cells' ids and its owner's name."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import lru_cache, partial
from itertools import combinations, groupby, product
from typing import NamedTuple

from course.base.notes import Note
from course.copies.handout import Handout
from course.copies.matches import TEACHER, Author, Clue, Evidence
from course.copies.passages import LARGEST_RING, cells_read
from course.notebook.student_cells import OwnCell
from course.people.names import is_anonymous, plain

_DECISIVE, _DOUBTFUL = 2.0, 0.5
_MARKERS = ["BEGIN SOLUTION", "END SOLUTION", "BEGIN MARK SCHEME", "END MARK SCHEME"]
# Jupyter's are hexadecimal. Colab's are 12 characters, with capitals anywhere.
_RANDOM_ID = re.compile(r"[0-9a-f]{8}[0-9a-f-]*|(?=.*[a-z])(?=.+[A-Z])[\w-]{12}")
_NAME_WORD = re.compile(r"\d+|[A-ZÀ-Þ]?[^\W\d_A-ZÀ-Þ]+|[A-ZÀ-Þ]+(?![^\W\d_A-ZÀ-Þ])")  # AnaGil: two.
_PARTICLES = {"d", "da", "de", "del", "el", "i", "la", "las", "los", "van", "y"}
_IN_A_SENTENCE = re.compile(r"[^\W\d](?<!\bpor)(?<!\bby) +$")
_NUMBERING = re.compile(r"\d+|\w|[ivx]+")  # As in "Grupo 1", "Grupo B" or "Grupo II".
_SIGNED = re.compile(
    r"\W*((alumn|aut[oh]|equipo|estudiante|integrante|name|nombre|student|team)[^\W\d_]*"
    r"|(hecho|realizado|entregado) por|(made |written )?by)\W+$",
    re.I,
)
_ENDS = 300  # Characters. People sign at the start of a cell, or at its end.
_plain = lru_cache(maxsize=20_000)(plain)


def markers(handout: Handout, authors: list[Author]) -> Iterator[Clue]:
    """nbgrader's marks around a model answer, which it takes out of the handout."""
    model = {cell.name: cell.text for cell in handout.model}
    secret = [marker for marker in _MARKERS if marker not in handout.text]
    for author in authors:
        for cell in author.written.cells:
            if found := [marker for marker in secret if marker in cell.text]:
                note, answer = Note("model_markers"), model.get(cell.name, "")
                evidence = partial(Evidence, note, cell.name, cell.text, answer, found)
                yield Clue((author.id, TEACHER), _DECISIVE, evidence)
                break


def same_ids(handout: Handout, authors: list[Author]) -> Iterator[Clue]:
    """Ids that an editor drew at random, and that only a few notebooks have."""
    holders = defaultdict(list)
    for author in authors:
        for id in sorted(set(author.written.cell_ids))[:1000]:
            if _RANDOM_ID.fullmatch(id) and len(set(id)) > 4:
                holders[id].append(author.id)
    shared = defaultdict(list)
    for id, students in holders.items():
        if len(students) <= min(LARGEST_RING, max(2, len(authors) / 2)):
            for pair in combinations(students, 2):
                shared[pair].append(id)
    for pair, ids in shared.items():
        # That many may be those of a handout that was saved again, then passed on unanswered.
        strength = _DOUBTFUL if len(ids) > max(3, handout.cell_count / 2) else _DECISIVE
        shown = "\n".join(ids[:10])
        evidence = partial(Evidence, Note("same_cell_ids"), "", shown, shown, ids[:10])
        yield Clue(pair, strength, evidence)


class _Place(NamedTuple):
    """Where a name may be left."""

    cell: OwnCell | None  # None: a file's name.
    part: str  # What is read of it.
    text: str


class _Naming(NamedTuple):
    student: str
    place: _Place
    start: int
    end: int
    strength: float = _DECISIVE


def names_left(handout: Handout, authors: list[Author]) -> Iterator[Clue]:
    """A classmate's name on a file, or in a cell."""
    names = {author.id: author.name for author in authors if not is_anonymous(author.name)}
    bearers, whole_names = defaultdict(set), defaultdict(list)
    for id, name in names.items():
        words = tuple(word for word, _ in _words(name))
        for word in words:
            bearers[word].add(id)
        if any(map(_NUMBERING.fullmatch, words)) and not "".join(words).isdigit():
            whole_names[words].append(id)
    numbered = {words: ids[0] for words, ids in whole_names.items() if len(ids) == 1 < len(words)}
    given = {word for word, _ in _words(handout.text)}
    titles = re.compile("|".join(map(re.escape, handout.titles)), re.I)
    for author in authors:
        files = [_Place(None, titles.sub("", name), name) for name in author.written.file_names]
        ends = [
            _Place(cell, end, cell.text)
            for cell in cells_read(author)
            for end in dict.fromkeys([cell.text[:_ENDS], cell.text[-_ENDS:]])
        ]
        found = [
            *_by_words(files + ends, bearers, given),
            *_by_number(files, numbered),
            *_by_number(ends, numbered),
        ]
        strongest: dict[str, _Naming] = {}
        for naming in sorted(found, key=lambda naming: -naming.strength):
            if naming.student != author.id:
                strongest.setdefault(naming.student, naming)
        for other, naming in strongest.items():
            yield _clue(author.id, names[other], naming)


def _clue(writer: str, name: str, naming: _Naming) -> Clue:
    cell, part, text = naming.place
    (first, left), (second, right) = sorted([(writer, text), (naming.student, name)])
    note, shared = Note("name_in_cell" if cell else "name_on_file"), part[naming.start : naming.end]
    evidence = partial(Evidence, note, cell.name if cell else "", left, right, [shared])
    return Clue((first, second), naming.strength, evidence)


def _by_words(
    places: list[_Place], bearers: dict[str, set[str]], given: set[str]
) -> Iterator[_Naming]:
    """Names told apart by their words. Only named in a sentence, it may be thanks."""
    for place in places:
        for student, start, end in _named(place.part, bearers):
            name = place.part[start:end]
            if place.cell and not name.istitle() and {word for word, _ in _words(name)} <= given:
                continue
            is_mention = place.cell and _IN_A_SENTENCE.search(place.part, 0, start)
            yield _Naming(student, place, start, end, _DOUBTFUL if is_mention else _DECISIVE)


def _named(text: str, bearers: dict[str, set[str]]) -> Iterator[tuple[str, int, int]]:
    """Each run of words that fits one student's name better than anyone else's, and where."""
    for is_name, group in groupby(_words(text), key=lambda word: word[0] in bearers):
        run = {word: span for word, span in group if is_name and not _NUMBERING.fullmatch(word)}
        if len(run) > 1:
            votes = Counter(id for word in run for id in bearers[word])
            (best, count), *others = votes.most_common(2)
            if count > 1 and all(fewer < count for _, fewer in others):
                spans = [span for word, span in run.items() if best in bearers[word]]
                yield best, min(spans)[0], max(spans)[1]


def _by_number(places: list[_Place], numbered: dict[tuple[str, ...], str]) -> list[_Naming]:
    """Names such as "Grupo 1" or "s10", which data and variables have too.

    One counts only whole, where it signs the work, and if no other does: several are headings.
    """
    found, lengths = [], sorted({len(name) for name in numbered})
    for place in places if numbered else ():
        words = _words(place.part)
        for first, length in product(range(len(words)), lengths):
            run = words[first : first + length]
            if student := numbered.get(tuple(word for word, _ in run)):
                naming = _Naming(student, place, start=run[0][1][0], end=run[-1][1][1])
                if _is_signature(naming):
                    found.append(naming)
    return found if len({naming.student for naming in found}) == 1 else []


def _is_signature(naming: _Naming) -> bool:
    """On a file, after a word such as "Autor", or as a whole line of prose or comment."""
    cell, part, _ = naming.place
    before, after = part[: naming.start].rpartition("\n")[2], part[naming.end :].partition("\n")[0]
    if not cell:
        return True
    is_prose = cell.kind != "code" or before.lstrip().startswith("#")
    is_alone = not any(map(str.isalnum, before + after))
    return bool(_SIGNED.match(before)) or (is_prose and is_alone)


def _words(text: str) -> list[tuple[str, tuple[int, int]]]:
    words = ((_plain(found[0]), found.span()) for found in _NAME_WORD.finditer(text))
    return [(word, span) for word, span in words if word not in _PARTICLES]
