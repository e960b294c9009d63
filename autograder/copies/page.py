"""Render `copies.html`: each match side by side, with its evidence marked and described."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from autograder.copies.answers import Answer
from autograder.copies.evidence import Evidence
from autograder.copies.features import Kind
from autograder.copies.groups import Findings
from autograder.core.gradebook import Gradebook, Notice
from autograder.core.i18n import _
from autograder.reports.pages import render_template


class Segment(NamedTuple):
    """A part of an answer, and the `kind` of evidence that it is, or ""."""

    text: str
    kind: str


def render_copies_page(
    gradebook: Gradebook, findings: Findings, notices: Sequence[Notice]
) -> bytes:
    """Return the instructor's page on the `findings` in `gradebook`, with `notices` at the top."""
    return render_template(
        "copies.html",
        title=gradebook.title,
        records={record.student.id: record for record in gradebook.records},
        findings=findings,
        notices=notices,
        describe_evidence=describe_evidence,
        split_segments=split_segments,
    )


def split_segments(answer: Answer, evidence: Evidence) -> Iterator[Segment]:
    """Yield the text of `answer`, split where the features of `evidence` start and end."""
    kinds = [""] * len(answer.text)
    features = evidence.material.extract_features(answer)
    # A message lies within a statement, so it is marked last.
    for feature in sorted(evidence.weights, key=lambda feature: feature.kind == "comment"):
        for start, end in features.get(feature, ()):
            kinds[start:end] = [feature.kind] * (end - start)
    end = 0
    for kind, items in groupby(kinds):
        start, end = end, end + len(list(items))
        yield Segment(answer.text[start:end], kind)


def describe_evidence(evidence: Evidence, is_published: bool) -> Iterator[str]:
    """Yield a sentence on each kind of `evidence`, which `is_published` or another student's."""
    texts: dict[Kind, str] = {
        "comment": _("Comments or error messages with the same words: {count}."),
        "signature": _("The same type annotations, which the stub does not have."),
        "structure": _("The same structure, with at most one statement changed."),
        "statement": _("Statements that are the same apart from names and layout: {count}."),
        "phrase": _("Passages with the same words."),
        "results": _("The same wrong results, which no familiar mistake explains:"),
    }
    rarity_texts: dict[Kind, str] = {
        "comment": _("Other students with the rarest of them: {count}."),
        "structure": _("Other students with this structure: {count}."),
    }
    rarity_texts["phrase"] = rarity_texts["comment"]
    if "structure" not in evidence.other_counts:
        rarity_texts["statement"] = rarity_texts["comment"]
    for kind, text in texts.items():
        if kind in evidence.other_counts:
            sentence = text.format(count=sum(feature.kind == kind for feature in evidence.weights))
            if kind == "results":
                sentence += f" `{' '.join(evidence.left.wrong_results.splitlines())}`"
            elif kind in rarity_texts and not is_published:
                sentence += " " + rarity_texts[kind].format(count=evidence.other_counts[kind])
            yield sentence
