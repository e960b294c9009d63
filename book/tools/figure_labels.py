"""Run in a translated notebook's kernel: translate the labels that `solutions` draws."""

from typing import Any

from matplotlib.figure import Figure
from matplotlib.text import Text


def register_label_formatter(shell: Any, labels: dict[str, str]) -> None:
    """Make `shell` apply `labels` to each figure, and list its texts as its plain-text output."""

    def format_labels(figure: Figure, printer: Any, _is_cycle: bool) -> None:
        texts = figure.findobj(Text)
        for text in texts:
            text.set_text(labels.get(text.get_text(), text.get_text()))
        printer.text("\n".join(dict.fromkeys(filter(None, map(Text.get_text, texts)))))

    shell.run_line_magic("matplotlib", "inline")  # Activating it later would drop the formatter.
    shell.display_formatter.formatters["text/plain"].for_type(Figure, format_labels)
