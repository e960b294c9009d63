"""A tip is the end of a piece of advice, which guesses how the code is written."""

import re
from collections.abc import Sequence

from autograder.core.i18n import _


def remove_tips(message: str, faulty_lines: Sequence[str]) -> str:
    """Return `message` with each tip cut after its last sentence that quotes `faulty_lines`."""

    def keep_if_corroborated(tip: re.Match[str]) -> str:
        sentences = re.split(r"(?<=\.)(?= [A-Z`])|(?<=。)", tip[0])
        while sentences and not _quotes_code(sentences[-1], faulty_lines):
            sentences.pop()
        return "".join(sentences)

    pattern = re.compile(rf" ?{re.escape(_('Tip:'))}.*")
    return "\n".join(
        line if line.startswith(" ") else pattern.sub(keep_if_corroborated, line)
        for line in message.split("\n")  # An indented line quotes the learner's code or results.
    )


def _quotes_code(sentence: str, lines: Sequence[str]) -> bool:
    # A plain name, such as `theta`, is on many lines by chance.
    quotes = [code for code in re.findall("`([^`]+)`", sentence) if not code.isidentifier()]
    return any(code in line for code in quotes for line in lines)
