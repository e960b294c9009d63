"""Add up the evidence over an assignment's items, and join the listed students into groups."""

import heapq
import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import accumulate

from autograder.copies.answers import Answer
from autograder.copies.course_material import CourseMaterial
from autograder.copies.evidence import AnswerIndex, Evidence
from autograder.copies.features import Feature

SOLUTION_MARGIN_BITS = 9
STUDENT_MARGIN_BITS = 7
"""By how much the evidence must exceed what chance gives the closest pair of a class."""
NEIGHBOR_COUNT = 8
"""With how many later holders of a feature each holder is paired. It keeps the work linear."""
CANDIDATE_COUNT = 5
"""With how many others each student is compared in full."""


@dataclass(frozen=True)
class Match:
    """The `evidence` between a student and another, or the published solution if that is None."""

    student_id: str
    other_id: str | None
    evidence: list[Evidence]
    weight: float


@dataclass
class Group:
    """Students, and the fewest and strongest `matches` that connect them."""

    student_ids: list[str]
    matches: list[Match] = field(default_factory=list)


@dataclass(frozen=True)
class Findings:
    """The listed work, with the strongest evidence first."""

    solution_matches: list[Match]
    groups: list[Group]

    @property
    def student_ids(self) -> set[str]:
        """Everyone who is listed."""
        grouped = {student_id for group in self.groups for student_id in group.student_ids}
        return grouped | {match.student_id for match in self.solution_matches}


def find_copies(
    materials: Iterable[CourseMaterial], answers: Mapping[str, Mapping[str, Answer]]
) -> Findings:
    """Compare the `answers` to each of `materials`. They are by student id, and then by item id."""
    student_ids = sorted(answers)
    indexes = [
        AnswerIndex(m, {key: answers[key][m.id] for key in student_ids if m.id in answers[key]})
        for m in materials
    ]
    # Each doubling of the number of comparisons makes a coincidence twice as likely.
    class_bits = math.log2(len(answers) + 1)
    solution_matches = (
        _build_match(key, None, [index.compare_with_solution(key) for index in indexes])
        for key in student_ids
    )
    student_matches = (
        _build_match(*pair, [index.compare_students(*pair) for index in indexes])
        for pair in _find_candidate_pairs(indexes)
    )
    return Findings(
        _select_matches(solution_matches, class_bits + SOLUTION_MARGIN_BITS),
        _join_groups(_select_matches(student_matches, 2 * class_bits + STUDENT_MARGIN_BITS)),
    )


def _build_match(student_id: str, other_id: str | None, items: Sequence[Evidence | None]) -> Match:
    """Return the match with the evidence of all `items`, which is None where there is none."""
    evidence, counted, totals = list(filter(None, items)), set[Feature](), []
    for item in evidence:  # A habit that recurs in several answers counts once.
        totals.append(math.fsum(w for feature, w in item.weights.items() if feature not in counted))
        counted.update(feature for feature, weight in item.weights.items() if weight)
    # Chance has `comb(n, k)` ways to produce k similar answers among n.
    sums = enumerate(accumulate(sorted(totals, reverse=True), initial=0.0))
    weight = max(total - math.log2(math.comb(len(items), count)) for count, total in sums)
    return Match(student_id, other_id, evidence, weight)


def _select_matches(matches: Iterable[Match], min_weight: float) -> list[Match]:
    """Return the `matches` of at least `min_weight`, the strongest first."""
    selected = (match for match in matches if match.weight >= min_weight)
    return sorted(selected, key=lambda m: (-m.weight, m.student_id, m.other_id))


def _find_candidate_pairs(indexes: Iterable[AnswerIndex]) -> set[tuple[str, str]]:
    """Return each student with the few others who share the most rare features in `indexes`."""
    votes: dict[str, Counter[str]] = defaultdict(Counter)
    for index in indexes:
        for kind, holders in index.list_rare_postings():
            # Integers, so that the order of addition cannot change a rank.
            vote = (1000 if kind == "phrase" else 10_000) // len(holders)
            for position, first in enumerate(holders):
                for second in holders[position + 1 : position + 1 + NEIGHBOR_COUNT]:
                    votes[first][second] += vote
                    votes[second][first] += vote
    return {
        (min(first, second), max(first, second))
        for first, counts in votes.items()
        for second in heapq.nlargest(CANDIDATE_COUNT, sorted(counts), key=counts.__getitem__)
    }


def _join_groups(matches: list[Match]) -> list[Group]:
    """Return a maximum spanning forest of the sorted `matches`, by Kruskal's algorithm."""
    groups: dict[str, Group] = {}
    for match in matches:
        if match.other_id is not None:
            pair = (groups.setdefault(s, Group([s])) for s in (match.student_id, match.other_id))
            smaller, larger = sorted(pair, key=lambda group: len(group.student_ids))
            if smaller is not larger:
                larger.student_ids += smaller.student_ids
                larger.matches += [*smaller.matches, match]
                groups |= dict.fromkeys(smaller.student_ids, larger)
    return list({id(group): group for group in groups.values()}.values())
