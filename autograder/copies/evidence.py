"""Weigh what the answers to one item share, through an inverted index of their features.

Weights are in bits: what one other answer in 2**k has too weighs about k.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from autograder.copies.answers import Answer
from autograder.copies.course_material import CourseMaterial
from autograder.copies.features import Feature, Kind, count_words

MIN_STATEMENT_SIMILARITY = 0.7
MIN_PHRASE_SIMILARITY = 0.35
MIN_COMMENT_WORDS = 4
TYPICAL_COMMENT_WORDS = 8
MAX_STRUCTURE_BITS_PER_STATEMENT = 4
EDIT_PENALTY_BITS = 2
"""For structures that differ by a statement, which chance produces in more ways."""
RARE_STATEMENT_FACTOR = 0.7
RARE_PHRASE_FACTOR = 0.2
SMALL_CLASS_BITS, LARGE_CLASS_BITS = 4.5, 7
"""In a small class, a common statement or phrase may look rare by chance, and so weighs less."""
PUBLISHED_WORD_BITS = 4
PUBLISHED_SIGNATURE_BITS = 30


@dataclass(frozen=True)
class Evidence:
    """What the answer `left` to the item `material` shares with `right`."""

    material: CourseMaterial
    left: Answer
    right: Answer
    weights: dict[Feature, float] = field(default_factory=dict)
    other_counts: dict[Kind, int] = field(default_factory=dict)
    """For each kind, how many other students have the rarest shared feature."""

    def add_feature(self, feature: Feature, weight: float, other_count: int) -> None:
        """Record `feature` with `weight`, and that `other_count` other students have it."""
        self.weights[feature] = weight
        known_count = self.other_counts.get(feature.kind, other_count)
        self.other_counts[feature.kind] = min(known_count, other_count)


class _Document(NamedTuple):
    answer: Answer
    features: dict[Kind, frozenset[Feature]]
    structure_keys: frozenset[int]
    """Hashes of its statements, with all of them and with each one left out."""

    def get_features(self, kind: Kind) -> frozenset[Feature]:
        return self.features.get(kind, frozenset())


class AnswerIndex:
    """The features of the `answers` to the item `material`, which are by student id."""

    def __init__(self, material: CourseMaterial, answers: Mapping[str, Answer]) -> None:
        self._material = material
        self._solutions = list(map(self._build_document, material.solutions))
        self._published = {key for solution in self._solutions for key in _list_keys(solution)}
        self._documents = {key: self._build_document(answer) for key, answer in answers.items()}
        self._holders: dict[Feature | int, list[str]] = defaultdict(list)
        self._set_counts = Counter[frozenset[Feature]]()
        self._pasted_counts = Counter[Feature | int]()
        for student_id, document in self._documents.items():
            self._set_counts.update(document.features.values())
            for key in _list_keys(document):
                self._holders[key].append(student_id)
            if not self._published.isdisjoint(document.get_features("comment")):
                self._pasted_counts.update(_list_keys(document))
        self._max_holder_count = max(6, len(answers) // 5)

    def list_rare_postings(self) -> Iterator[tuple[Kind, list[str]]]:
        """Yield the kind of each rare feature that is shared, and the students who have it."""
        for key, holders in self._holders.items():
            if len(holders) > 1 and self._is_rare(key):
                yield "structure" if isinstance(key, int) else key.kind, holders

    def compare_students(self, first_id: str, second_id: str) -> Evidence | None:
        """Return the rare features that `first_id` and `second_id` share, if there are any."""
        left, right = self._documents.get(first_id), self._documents.get(second_id)
        if not (left and right):
            return None
        evidence = Evidence(self._material, left.answer, right.answer)
        shared_keys = left.structure_keys & right.structure_keys
        if self._published.isdisjoint(shared_keys):
            counts = [len(self._holders[key]) - 2 for key in shared_keys if self._is_rare(key)]
            self._add_statements(evidence, left, right, min(counts, default=None))
        for kind in left.features.keys() & right.features.keys() - {"statement", "signature"}:
            own, other = left.features[kind], right.features[kind]
            shared = own & other
            if kind != "phrase" or len(shared) >= MIN_PHRASE_SIMILARITY * min(len(own), len(other)):
                for feature in filter(self._is_rare, shared):
                    if weight := self._weigh_text(feature, own, other):
                        evidence.add_feature(feature, weight, len(self._holders[feature]) - 2)
        return evidence if any(evidence.weights.values()) else None

    def compare_with_solution(self, student_id: str) -> Evidence | None:
        """Return what `student_id` shares with the published solution, in its closest language."""
        if not (self._solutions and (document := self._documents.get(student_id))):
            return None
        comments, signatures = document.get_features("comment"), document.get_features("signature")
        solution = max(self._solutions, key=lambda s: len(comments & s.get_features("comment")))
        evidence = Evidence(self._material, document.answer, solution.answer)
        if not self._material.has_starter:  # Correcting a starter leads to the solution.
            shared_keys = document.structure_keys & solution.structure_keys
            counts = [max(self._count_unpasted(key) - 1, 0) for key in shared_keys]
            self._add_statements(evidence, document, solution, min(counts, default=None))
        # The published text counts however many students have it.
        for feature in comments & solution.get_features("comment"):
            if (word_count := count_words(feature.key)) >= MIN_COMMENT_WORDS:
                evidence.add_feature(feature, PUBLISHED_WORD_BITS * word_count, 0)
        if document.structure_keys == solution.structure_keys:
            for feature in signatures & solution.get_features("signature"):
                evidence.add_feature(feature, PUBLISHED_SIGNATURE_BITS, 0)
        return evidence if any(evidence.weights.values()) else None

    def _add_statements(
        self, evidence: Evidence, left: _Document, right: _Document, other_count: int | None
    ) -> None:
        """Add to `evidence` the statements that `left` and `right` share, if that is most of them.

        `other_count` students have the same combination. It is None if that is no evidence.
        """
        own, other = left.get_features("statement"), right.get_features("statement")
        shared = own & other
        if not shared or 2 * len(shared) < MIN_STATEMENT_SIMILARITY * (len(own) + len(other)):
            return
        if other_count is not None:
            bits = self._compute_bits(other_count) - EDIT_PENALTY_BITS * (own != other)
            weight = max(0, min(bits, MAX_STRUCTURE_BITS_PER_STATEMENT * len(shared)))
            evidence.add_feature(Feature("structure", self._material.id), weight, other_count)
        # A single statement is the whole structure, which is already weighed.
        factor = RARE_STATEMENT_FACTOR if len(shared) > 1 else 0
        for feature in shared:
            is_rare = self._is_rare(feature)
            if any(right is solution for solution in self._solutions):
                is_rare = self._count_unpasted(feature) <= self._max_holder_count
            weight = factor * is_rare * self._weigh_fragment(feature, own, other)
            evidence.add_feature(feature, weight, len(self._holders[feature]) - 2)

    def _weigh_text(
        self, feature: Feature, own: frozenset[Feature], other: frozenset[Feature]
    ) -> float:
        """Return the weight of a comment, phrase or result that is in `own` and `other`."""
        if feature.kind == "phrase":
            return RARE_PHRASE_FACTOR * self._weigh_fragment(feature, own, other)
        bits = self._compute_bits(len(self._holders[feature]) - 2)
        if feature.kind == "results":
            return bits
        word_count = count_words(feature.key)
        return bits * max(0, word_count - MIN_COMMENT_WORDS + 1) / TYPICAL_COMMENT_WORDS

    def _weigh_fragment(
        self, feature: Feature, own: frozenset[Feature], other: frozenset[Feature]
    ) -> float:
        """Return a weight that falls quickly with holders other than copies of `own` and `other`.

        The statements or phrases of one style occur together, so their bits cannot be added up.
        """
        copy_count = sum(self._set_counts[features] for features in {own, other})
        bits = self._compute_bits(0)
        confidence = min(max(bits, SMALL_CLASS_BITS), LARGE_CLASS_BITS) / LARGE_CLASS_BITS
        return confidence * bits / (1 + len(self._holders[feature]) - copy_count)

    def _count_unpasted(self, key: Feature | int) -> int:
        """Count the holders of `key` without a published comment, who may have found it alone."""
        return len(self._holders[key]) - self._pasted_counts[key]

    def _compute_bits(self, other_count: int) -> float:
        return math.log2((len(self._documents) + 1) / (other_count + 1))

    def _is_rare(self, key: Feature | int) -> bool:
        return len(self._holders[key]) <= self._max_holder_count and key not in self._published

    def _build_document(self, answer: Answer) -> _Document:
        grouped: dict[Kind, list[Feature]] = defaultdict(list)
        for feature in self._material.extract_features(answer):
            grouped[feature.kind].append(feature)
        hashes = [hash(feature.key) for feature in grouped.get("statement", ())]
        total = sum(hashes)
        keys = frozenset(total - omitted for omitted in [0, *hashes]) - {0}
        return _Document(answer, {kind: frozenset(group) for kind, group in grouped.items()}, keys)


def _list_keys(document: _Document) -> list[Feature | int]:
    return [*document.structure_keys, *(f for group in document.features.values() for f in group)]
