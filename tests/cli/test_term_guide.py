"""The commands of `docs/term.md` run as written."""

import csv
import re
import shlex
import subprocess
import sys


def test_guide_goes_from_a_handout_to_the_marks_of_a_term(examples, tmp_path, confinement_flag):
    guide = (examples.parent / "docs" / "term.md").read_text("utf-8")
    commands = "".join(re.findall(r"```sh\n(.*?)```", guide, re.DOTALL))
    commands = commands.replace(
        "linreg grade", shlex.join(["linreg", "grade", "--no-locations", *confinement_flag])
    )
    (tmp_path / "examples").symlink_to(examples)
    function = f'linreg() {{ {shlex.quote(sys.executable)} -m autograder "$@"; }}\n'
    subprocess.run(["sh", "-ec", function + commands], cwd=tmp_path, check=True)
    with (tmp_path / "marks/term/grades.csv").open(encoding="utf-8-sig") as file:
        rows = {row["id"]: row for row in csv.DictReader(file)}
    assert [rows["1006"][key] for key in ("hw1", "hw2", "score")] == ["75", "80", "78.33"]
    assert [key for key, row in rows.items() if row["status"] == "pending"] == [
        "1007",
        "1008",
        "1009",
    ]
