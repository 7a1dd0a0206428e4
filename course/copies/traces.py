"""What a file keeps from where it came from: solution markers, cells' ids and its owner's name."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import lru_cache, partial
from itertools import combinations, groupby

from course.base.notes import Note
from course.copies.handout import Handout
from course.copies.matches import TEACHER, Author, Clue, Evidence
from course.copies.passages import LARGEST_RING, cells_read
from course.people.names import is_anonymous, plain

_DECISIVE, _DOUBTFUL = 2.0, 0.5
_MARKERS = ["BEGIN SOLUTION", "END SOLUTION", "BEGIN MARK SCHEME", "END MARK SCHEME"]
# Jupyter's are hexadecimal. Colab's are 12 characters, with capitals anywhere.
_RANDOM_ID = re.compile(r"[0-9a-f]{8}[0-9a-f-]*|(?=.*[a-z])(?=.+[A-Z])[\w-]{12}")
_NAME_WORD = re.compile(r"\d+|[A-ZÀ-Þ]?[^\W\d_A-ZÀ-Þ]+|[A-ZÀ-Þ]+(?![^\W\d_A-ZÀ-Þ])")  # AnaGil: two.
_PARTICLES = {"d", "da", "de", "del", "el", "i", "la", "las", "los", "van", "y"}
_IN_A_SENTENCE = re.compile(r"[^\W\d](?<!\bpor)(?<!\bby) +$")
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


def names_left(handout: Handout, authors: list[Author]) -> Iterator[Clue]:
    """A classmate's name on a file, or in a cell. Only named in a sentence, it may be thanks."""
    bearers = defaultdict(set)
    for author in authors:
        for word, _ in [] if is_anonymous(author.name) else _words(author.name):
            bearers[word].add(author.id)
    given = {word for word, _ in _words(handout.text)}
    names = {author.id: author.name for author in authors}
    titles = re.compile("|".join(map(re.escape, handout.titles)), re.I)
    for author in authors:
        places = [("name_on_file", "", titles.sub("", f), f) for f in author.written.file_names]
        places += [
            ("name_in_cell", cell.name, end, cell.text)
            for cell in cells_read(author)
            for end in dict.fromkeys([cell.text[:_ENDS], cell.text[-_ENDS:]])
        ]
        clues: dict[str, Clue] = {}
        for code, cell, part, text in places:
            for other, start, end in _named(part, bearers, author.id):
                name, is_file = part[start:end], code == "name_on_file"
                if not is_file and not name.istitle() and {w for w, _ in _words(name)} <= given:
                    continue
                is_mention = not is_file and _IN_A_SENTENCE.search(part, 0, start)
                strength = _DOUBTFUL if is_mention else _DECISIVE
                if other not in clues or clues[other].strength < strength:
                    (first, left), (second, right) = sorted(
                        [(author.id, text), (other, names[other])]
                    )
                    evidence = partial(Evidence, Note(code), cell, left, right, [name])
                    clues[other] = Clue((first, second), strength, evidence)
        yield from clues.values()


def _named(text: str, bearers: dict[str, set[str]], writer: str) -> Iterator[tuple[str, int, int]]:
    """Each run of words that fits one classmate's name better than anyone else's, and where."""
    for is_name, group in groupby(_words(text), key=lambda word: word[0] in bearers):
        if is_name and len(run := dict(group)) > 1 and not all(map(str.isdigit, run)):
            votes = Counter(id for word in run for id in bearers[word])
            (best, count), *others = votes.most_common(2)
            if best != writer and count > 1 and all(fewer < count for _, fewer in others):
                spans = [span for word, span in run.items() if best in bearers[word]]
                yield best, min(spans)[0], max(spans)[1]


def _words(text: str) -> list[tuple[str, tuple[int, int]]]:
    words = ((_plain(found[0]), found.span()) for found in _NAME_WORD.finditer(text))
    return [(word, span) for word, span in words if word not in _PARTICLES]
