import pytest

from autograder.parsing.graph import DependencyGraph
from autograder.submissions.local_file import read_local_submission

COST = "def cost(X, y, theta):\n    return 1\n"


@pytest.mark.parametrize(
    ("preamble", "expected"), [("", {}), ("text = open(name).read()\n", {"other.csv": b"1"})]
)
def test_unmentioned_file_needs_file_access_and_no_second_graph(
    tmp_path, monkeypatch, preamble, expected
):
    graphs, original = [], DependencyGraph.__init__

    def record_graph(graph, *arguments):
        graphs.append(graph)
        original(graph, *arguments)

    monkeypatch.setattr(DependencyGraph, "__init__", record_graph)
    (tmp_path / "hw.py").write_text(preamble + COST)
    (tmp_path / "other.csv").write_text("1")
    program, exercises = read_local_submission(tmp_path / "hw.py")
    assert program.files == expected
    assert "cost" in [exercise.id for exercise in exercises]
    assert len(graphs) == 1
