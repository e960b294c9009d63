"""Opening a handout's files, without a browser."""

import base64
import io
import json
import zipfile

import pytest

from autograder.core.errors import InputError
from autograder.core.i18n import set_language
from book.editor.handout import open_handout
from tests.book.editor.page_object import CORRECT_COST, DOUBLED_COST
from tests.book.editor.sample_handout import ASSIGNMENT, CORRECT_PINBALL, write_handout

CHECKS, PRIVATE, COST, QUESTION = (
    "quiz_1_checks.py",
    "quiz_1.ipynb",
    "03_cost.ipynb",
    "06_scikit_learn.ipynb",
)


def read_files(directory):
    return {p.relative_to(directory).as_posix(): p.read_bytes() for p in directory.rglob("*.*")}


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    return read_files(write_handout(tmp_path_factory.mktemp("handout")))


def open_files(files):
    return open_handout({name: base64.b64encode(data).decode() for name, data in files.items()})


def get_blocks(handout):
    return {b["key"]: b for w in handout["workbooks"] for b in w["blocks"] if "key" in b}


def edit_cell(files, name, prefix, *sources, cell_type="code"):
    """Return `files` with `sources` in place of the cell of `name` that starts with `prefix`."""
    notebook = json.loads(files[name])
    cells = notebook["cells"]
    index = next(i for i, cell in enumerate(cells) if "".join(cell["source"]).startswith(prefix))
    cells[index : index + 1] = [{"cell_type": cell_type, "source": text} for text in sources]
    return files | {name: json.dumps(notebook).encode()}


@pytest.mark.parametrize("options", [(), ("--py", "--lang", "zh")], ids=str)
def test_a_blank_handout_has_its_tasks_and_no_answers(tmp_path, options):
    handout = open_files(read_files(write_handout(tmp_path, *options)))
    set_language(None)
    blocks = get_blocks(handout)
    assert [key for key in blocks if key != "code:1"] == [
        *("exercise:cost", "exercise:fit_linear", "question:why", "exercise:pinball_loss")
    ]
    assert [key for key, block in blocks.items() if "code" in block] == []
    assert blocks["exercise:fit_linear"]["needs"] == "scikit-learn"
    assert "When late is worse" in blocks["exercise:pinball_loss"]["titleHtml"]
    assert r'<span class="math inline">J(\theta)</span>' in blocks["question:why"]["html"]
    assert "&lt;img" in blocks["question:why"]["html"]
    assert (list(handout["files"]), handout["omittedPaths"]) == ([CHECKS], [])


def test_answers_and_renamed_files_keep_the_id_and_the_stub(files):
    edited = edit_cell(files, PRIVATE, "def pinball_loss", CORRECT_PINBALL)
    edited = edit_cell(edited, QUESTION, "**Your answer", "One.", "Two.", cell_type="markdown")
    renamed = {name.replace(".", " (1)."): data for name, data in edited.items()}
    handout = open_files(renamed | {PRIVATE: files[PRIVATE]})
    blocks = get_blocks(handout)
    assert handout["id"] == open_files(files)["id"]
    assert [workbook["name"] for workbook in handout["workbooks"]] == [COST, QUESTION, PRIVATE]
    assert blocks["question:why"]["code"] == "One.\n\nTwo."
    assert blocks["exercise:pinball_loss"]["code"] == CORRECT_PINBALL
    assert blocks["exercise:pinball_loss"]["stub"].endswith("q):\n    raise NotImplementedError")


def test_another_prompt_makes_another_handout(files):
    other = files | {QUESTION: files[QUESTION].replace(b"convex", b"smooth")}
    assert open_files(other)["id"] != open_files(files)["id"]


@pytest.mark.parametrize(
    ("sources", "expected"),
    [
        ([DOUBLED_COST, CORRECT_COST], CORRECT_COST),
        ([CORRECT_COST, "def cost(X, y, theta):\n    pass"], CORRECT_COST),
        (["def cost(X, y, theta)\n    return 1"], "def cost(X, y, theta)\n    return 1"),
        (["cost = lambda X, y, theta: 1"], "cost = lambda X, y, theta: 1"),
        ([], None),
    ],
)
def test_the_editor_holds_the_definition_that_is_graded(files, sources, expected):
    handout = open_files(edit_cell(files, COST, "def cost", *sources))
    assert get_blocks(handout)["exercise:cost"].get("code") == expected


def test_a_cell_with_two_answers_is_split(tmp_path):
    assignment = ASSIGNMENT.replace('"fit_linear"', '"mean_absolute_error"')
    files = read_files(write_handout(tmp_path, assignment=assignment))
    second = "def mean_absolute_error(X, y, theta):\n    return 1"
    files = edit_cell(files, COST, "def mean_absolute_error")
    blocks = get_blocks(
        open_files(edit_cell(files, COST, "def cost(", f"{CORRECT_COST}\n{second}"))
    )
    assert blocks["exercise:cost"]["code"] == CORRECT_COST
    assert blocks["exercise:mean_absolute_error"]["code"] == second


def test_small_data_files_are_kept_and_others_are_listed(files):
    handout = open_files(files | {"data/own.csv": b"x\n1\n", "big.pdf": bytes(2_000_000)})
    assert (set(handout["files"]), handout["omittedPaths"]) == (
        {CHECKS, "data/own.csv"},
        ["big.pdf"],
    )


def build_zip(name, data):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        archive.writestr(name, data)
    return buffer.getvalue()


@pytest.mark.parametrize(
    ("select_files", "message"),
    [
        (lambda f: {"notes.pdf": b"%PDF"}, "no workbook .* in notes.pdf"),
        (lambda f: {CHECKS: f[CHECKS]}, "no workbook"),
        (lambda f: {PRIVATE: f[PRIVATE]}, f"^{CHECKS} is missing"),
        (lambda f: f | {COST: f[COST][:-50]}, f"^{COST} is damaged"),
        (lambda f: f | {CHECKS: f[CHECKS][:-50]}, rf"^{CHECKS}:\d+: SyntaxError"),
        (lambda f: f | {CHECKS: f[CHECKS].partition(b"    results")[0]}, "missing or damaged"),
        (lambda f: f | {CHECKS: f[CHECKS] + b"import absent"}, "need `absent`.*linreg serve"),
        (lambda f: f | {CHECKS: f[CHECKS].replace(b"FORMAT = 2", b"FORMAT = 9")}, "format 9"),
        (lambda f: {"a.zip": build_zip(COST, f[COST])[:-30]}, "^a.zip: This zip is damaged"),
        (lambda f: {"a.zip": build_zip("../a.csv", b"")}, "leads out of the zip"),
        (
            lambda f: (
                edit_cell(f, COST, "def cost", CORRECT_COST)
                | {"b.ipynb": edit_cell(f, COST, "def cost", DOUBLED_COST)[COST]}
            ),
            "b.ipynb answer the same",
        ),
    ],
)
def test_a_wrong_or_damaged_file_is_refused_with_its_cause(files, select_files, message):
    with pytest.raises(InputError, match=message):
        open_files(select_files(files))
