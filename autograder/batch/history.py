"""The students and settings that earlier runs left in an output directory.

`results.json` and the state database each describe the class, and either one is enough. The
database is updated first, and also holds the code and the pictures of the reports.
"""

import json
from collections.abc import Collection, Mapping
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any, NamedTuple

from autograder.batch import legacy
from autograder.batch.output_directory import OutputDirectory
from autograder.batch.records import PARSE_ERRORS, parse_record
from autograder.core.checksums import compute_digest, has_valid_checksum
from autograder.core.errors import InputError
from autograder.core.filenames import get_base_name
from autograder.core.gradebook import AssignmentSettings, StudentRecord
from autograder.core.i18n import _
from autograder.reports.exports import FORMAT_VERSION, serialize_record

_BASELINES_KEY = "baselines"
_LISTED_IDS_KEY = "listed ids"


class Baseline(NamedTuple):
    """A student's `score`, and their `name` if they submitted work, before a change."""

    score: float | None
    name: str


@dataclass
class History:
    """The contents of an output directory before a run."""

    directory: Path
    records: dict[str, StudentRecord] = field(default_factory=dict)
    """By student id."""
    settings: AssignmentSettings | None = None
    seed: int | None = None
    digests: dict[str, str] = field(default_factory=dict)
    """The digests of unedited files, by name, as far as they are known without the database."""
    baselines: dict[str, Baseline | None] = field(default_factory=dict)
    """By id, for the students whom an unfinished run changed. None if it added the student."""

    def get_baseline(self, student_id: str) -> Baseline | None:
        """Return `student_id` as the last finished run left them, or None if they are new."""
        if student_id in self.baselines or not (record := self.records.get(student_id)):
            return self.baselines.get(student_id)
        return Baseline(record.mark.score, "" if record.is_missing else record.student.name)


def read_history(output: OutputDirectory) -> History:
    """Return what `output` holds, or raise `InputError` if its students cannot be recovered."""
    history, reports = History(output.path), output.list_reports()
    stored_seed, stored_settings = output.load_value("seed"), output.load_value("settings")
    seed = int(stored_seed) if stored_seed else None
    stored_values = map(json.loads, output.load_values("record ") if stored_settings else ())
    stored = {values["id"]: parse_record(values, seed) for values in stored_values}
    errors = [_merge_results(history, output, name, stored) for name in _list_results(output)]
    if not (history.records or reports):
        # Nothing is left of any student, so the directory is free for another assignment.
        return History(output.path, seed=seed)
    history.seed = history.seed if seed is None else seed
    if stored_settings:
        history.settings = AssignmentSettings(**json.loads(stored_settings))
        baselines = json.loads(output.load_value(_BASELINES_KEY) or "{}")
        history.baselines = {key: value and Baseline(*value) for key, value in baselines.items()}
        history.records |= {
            key: record
            for key, record in stored.items()
            if key in baselines or record.report_path in reports
        }
    else:
        recovered = legacy.recover_records(output, history.records, reports, history.seed)
        history.records |= {record.student.id: record for record in recovered}
    if not history.records:
        if error := next(filter(None, errors), ""):
            raise InputError(error)
        return replace(history, settings=None)
    history.settings = history.settings or legacy.infer_settings(output.path, history.records)
    return history


def store_settings(
    output: OutputDirectory, history: History, settings: AssignmentSettings, seed: int
) -> None:
    """Store a run's `settings` and `seed`, and what `history` took from outside the database."""
    output.add_digests(history.digests)
    unstored = () if output.load_value("settings") else history.records.values()
    values = {"seed": str(seed), "settings": json.dumps(asdict(settings))}
    output.commit_values(values | dict(map(_serialize_record, unstored)))


def store_changes(
    output: OutputDirectory, history: History, records: Collection[StudentRecord]
) -> None:
    """Store the `records` that differ from `history`, with baselines until `clear_baselines`."""
    baselines = history.baselines | {
        r.student.id: history.get_baseline(r.student.id) for r in records
    }
    output.commit_values(
        {_BASELINES_KEY: json.dumps(baselines)} | dict(map(_serialize_record, records))
    )


def clear_baselines(output: OutputDirectory) -> None:
    """Record that the changes to `output` have been reported."""
    output.store_value(_BASELINES_KEY, "")


def store_record(output: OutputDirectory, record: StudentRecord) -> None:
    """Store `record`, whose mark has not changed, in `output`."""
    output.store_value(*_serialize_record(record))


def store_listed_ids(output: OutputDirectory, results: bytes, ids: list[str]) -> None:
    """Store that `results`, the contents of `results.json`, has the stored records of `ids`."""
    output.store_cached(_LISTED_IDS_KEY, compute_digest(results), ids)


def _serialize_record(record: StudentRecord) -> tuple[str, str]:
    """Return the key and the value of `record` in the database, with all that its report shows."""
    values: dict[str, Any] = serialize_record(record) | {
        "listings": record.listings,
        "fingerprint": record.fingerprint,
        "context_digest": record.context_digest,
    }
    for entry, verdict in zip(values["exercises"], record.result.exercises, strict=True):
        entry["picture"] = verdict.picture
    return f"record {record.student.id!a}", json.dumps(values, default=vars)


def _list_results(output: OutputDirectory) -> list[str]:
    """Return `results.json` and its `.new` versions in `output`, the latest last."""
    names = [path.name for path in output.path.glob("results*.json")]
    names = [name for name in names if get_base_name(name) == "results.json"]
    return sorted(names, key=lambda name: (not output.is_edited(name), len(name), name))


def _merge_results(
    history: History, output: OutputDirectory, name: str, stored: Mapping[str, StudentRecord]
) -> str:
    """Add the results file `name` to `history`. Return an error message if it is unreadable.

    A record of `stored`, which is by id, takes precedence over the file's.
    """
    data = (output.path / name).read_bytes()
    listed_ids = output.load_cached(_LISTED_IDS_KEY, compute_digest(data))
    if listed_ids and all(key in stored for key in listed_ids):
        history.records |= {key: stored[key] for key in listed_ids}
        return ""
    message = _(
        "{path} cannot be read ({error}), so its students cannot be kept. "
        "Restore the file, or use another `--out`."
    )
    try:
        results: dict[str, Any] = json.loads(data)
        if results["format"] != FORMAT_VERSION:
            error = f"format {results['format']}"
            raise InputError(message.format(path=output.path / name, error=error))
        seed = int(results["seed"])
        records = [stored.get(s["id"]) or parse_record(s, seed) for s in results["students"]]
        settings = AssignmentSettings(**results["assignment"]) if "assignment" in results else None
    except PARSE_ERRORS as error:
        return message.format(path=output.path / name, error=f"{type(error).__name__}: {error}")
    history.records |= {record.student.id: record for record in records}
    history.seed, history.settings = seed, settings or history.settings
    if settings:
        if not history.digests or has_valid_checksum(data):
            history.digests |= results.get("file_checksums", {})
    elif not output.has_written(name):
        records = [parse_record(student, seed) for student in results["students"]]
        history.digests |= legacy.find_unedited_files(output.path, name, results, records)
    return ""
