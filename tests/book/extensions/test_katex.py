import pytest

from book.extensions.katex import render_formula


def test_formula_renders_text_in_any_language():
    html = render_formula("\\frac{1}{2m}\n\\text{误差}", is_block=True)
    assert "katex-display" in html
    assert "<mtext>误差</mtext>" in html


def test_unknown_command_raises_and_later_formulas_render():
    with pytest.raises(RuntimeError, match=r"\\thta"):
        render_formula("\\thta", is_block=False)
    assert "θ" in render_formula("\\theta", is_block=False)
