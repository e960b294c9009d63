"""The page object of an exercise's editor."""

from tests.book.keyboard import type_text

PYTHON_TIMEOUT_MS = 180_000  # Enough to start Python on a busy machine.
CORRECT_COST = "def cost(X, y, theta):\n    return np.mean((X @ theta - y) ** 2) / 2"
DOUBLED_COST = "def cost(X, y, theta):\n    return np.mean((X @ theta - y) ** 2)"


class Cell:
    """The chapter's cell whose code contains `text`, with its editor opened."""

    def __init__(self, page, text):
        self.page = page
        self.container = page.locator(".cell").filter(has_text=text).first
        for summary in self.container.locator("summary").all():
            summary.click()
        self.root = self.container.locator(".cell-editor")
        self.output = self.root.locator(".editor-output")

    def append_line(self, line):
        self.root.get_by_role("textbox").click()
        for key in ("ControlOrMeta+End", "Enter", "Shift+Home", "Delete"):
            self.page.keyboard.press(key)
        type_text(self.page, line)

    def run_code(self):
        """Run the cell, and return the text of its output and of any error."""
        self.root.get_by_role("textbox").press("Shift+Enter")
        self.root.and_(self.page.locator(":not([data-busy])")).wait_for(timeout=PYTHON_TIMEOUT_MS)
        return self.output.text_content() + self.root.locator(".editor-result").text_content()


class Editor:
    def __init__(self, page, exercise="cost"):
        self.page = page
        self.root = page.locator(f"#exercise-{exercise} .exercise-editor")
        self.root.scroll_into_view_if_needed()
        self.textbox = self.root.get_by_role("textbox")
        self.output = self.root.locator(".editor-output")
        self.result = self.root.locator(".editor-result")
        self.badge = self.root.locator(".badge")
        self.warning = self.root.locator(".editor-warning")
        self.underlines = self.root.locator(".cm-lintRange-error")
        self.announcement = self.root.locator(".editor-announcement")
        self.textbox.wait_for()

    @classmethod
    def open_page(cls, context, url, exercise="cost"):
        page = context.new_page()
        page.goto(url)
        return cls(page, exercise)

    @property
    def code(self):
        return "\n".join(self.root.locator(".cm-line").all_text_contents())

    def type_code(self, code: str) -> None:
        """Replace the text with `code`, key by key, deleting each automatic indentation."""
        self.textbox.click()
        keys = ["ControlOrMeta+a", "Delete"]
        for line in code.split("\n"):
            for key in keys:
                self.page.keyboard.press(key)
            type_text(self.page, line)
            keys = ["Enter", "Shift+Home", "Delete"]
        assert self.code == code

    def click_button(self, name):
        self.root.locator(f"button.{name}").click()

    def restore_newest_version(self):
        self.root.locator(".editor-history summary").click()
        self.root.locator("button.restore").first.click()

    def wait_for_result(self):
        """Wait for Run or Check to end, and return the text of its result."""
        self.root.and_(self.page.locator(":not([data-busy])")).wait_for(timeout=PYTHON_TIMEOUT_MS)
        return self.result.inner_text()

    def wait_for_search(self):
        """Wait for the search after a Check to end, and return the text of the result."""
        is_idle = self.page.locator(":not([data-busy], [data-searching])")
        self.root.and_(is_idle).wait_for(timeout=PYTHON_TIMEOUT_MS)
        return self.result.inner_text()

    def submit_code(self, action, code):
        self.type_code(code)
        self.click_button(action)
        return self.wait_for_result()


class HandoutPage:
    """The handout page at `url`, in the tab `page`."""

    def __init__(self, page, url):
        self.page = page
        page.on("filechooser", lambda _chooser: None)  # Interception starts asynchronously.
        page.goto(url)
        self.button = page.locator("button.open")
        self.button.wait_for()

    def choose_files(self, *paths):
        """Pick `paths` in the file dialog, and return the page's report."""
        self.button.focus()
        with self.page.expect_file_chooser() as chooser:
            self.page.keyboard.press("Enter")
        chooser.value.set_files(paths)
        return self.wait_for_report()

    def drop_path(self, path):
        """Drag the file or directory `path` onto the page, and return the page's report."""
        box, session = self.button.bounding_box(), self.page.context.new_cdp_session(self.page)
        data = {"items": [], "files": [str(path)], "dragOperationsMask": 1}
        for event_type in ("dragEnter", "dragOver", "drop"):
            event = {"type": event_type, "x": box["x"], "y": box["y"], "data": data}
            session.send("Input.dispatchDragEvent", event)
        return self.wait_for_report()

    def wait_for_report(self):
        report = self.page.locator(".course-handout:not([data-opening]) .handout-report:has(p)")
        return report.inner_text(timeout=PYTHON_TIMEOUT_MS)

    def download_workbooks(self, directory):
        buttons = self.page.locator(".handout-downloads button")
        buttons.first.wait_for()
        for button in buttons.all():
            with self.page.expect_download() as download:
                button.click()
            download.value.save_as(directory / download.value.suggested_filename)
