"""Which of two attempts counts."""

from copy import copy

from course.base.notes import Note
from course.base.numbers import rounded
from course.base.rules import Rules
from course.marks.result.unit_result import UnitResult


def version_of(resit: UnitResult | None) -> str:
    """What an override of the whole unit names, to overrule this second attempt and no later."""
    if resit is None:
        return ""
    return f"{resit.work}:{resit.override.id if resit.override else ''}"


def that_counts(first: UnitResult, resit: UnitResult, rules: Rules) -> UnitResult:
    if first.override and first.override.resit == version_of(resit):
        result = copy(first)
        result.notes = [*first.notes, Note("resit_overruled")]
        return result
    if resit.score is None:  # Unreadable or not yet graded, so it may still change the mark.
        result = copy(first)
        result.status = resit.status if first.score is None else "needs_review"
        result.notes = first.notes + [Note("in_the_resit", note=note) for note in resit.notes]
        result.doubts, result.outdated = first.doubts + resit.doubts, resit.outdated
        return result

    capped = resit.score
    if rules.cap < 10:
        capped = min(capped, round(rules.cap / 10 * resit.max_score, 6))
    second = rounded(resit.score)
    if first.score is None:
        notes = [Note("only_resit", resit=second)]
    else:
        which = Note(rules.counts)
        notes = [Note("two_attempts", first=rounded(first.score), resit=second, which=which)]
    if capped < resit.score:
        notes.append(Note("resit_capped", cap=rules.cap))

    is_best = rules.counts == "best"
    if is_best and first.score is not None and first.score >= capped:
        result, other = copy(first), resit
    else:
        result, other = copy(resit), first
        result.unit, result.score = first.unit, capped
    if is_best and other.status == "needs_review":
        result.status = "needs_review"
        result.notes = [*result.notes, Note("other_attempt_open")]
    result.notes, result.adjustments = result.notes + notes, result.adjustments + notes
    return result
