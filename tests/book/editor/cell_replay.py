"""Run every cell of a page through its editor, and compare it with the stored output."""

from tests.book.editor.page_object import PYTHON_TIMEOUT_MS

_READ_OUTPUTS = """root => [root.closest(".cell").querySelector(".cell_output"), root].map(e => ({
    text: [...e?.querySelectorAll("pre, .editor-error") ?? []].map(p => p.textContent).join(""),
    imageCount: e?.querySelectorAll("img").length ?? 0,
    tableCount: e?.querySelectorAll("table").length ?? 0,
}))"""


def list_differing_cells(page, selector):
    """Run the cells of `page` that match `selector`. Return those whose output has changed."""
    page.evaluate("document.querySelectorAll('.cell details').forEach(e => e.open = true)")
    differences = []
    for root in page.locator(f"{selector} > .cell-editor").all():
        root.locator("xpath=..").scroll_into_view_if_needed()
        root.locator("button.run").click()
        root.and_(page.locator(":not([data-busy])")).wait_for(timeout=PYTHON_TIMEOUT_MS)
        outputs = root.evaluate(_READ_OUTPUTS)
        for output in outputs:
            output["text"] = [] if output["tableCount"] else output["text"].split()
        if outputs[0] != outputs[1]:
            differences.append(outputs)
    return differences
