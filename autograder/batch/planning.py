"""Validate the options of `linreg grade` against its inputs, before anything is written."""

from dataclasses import dataclass, replace
from pathlib import Path

from autograder.batch import carryover
from autograder.batch.adjustments import read_adjustments
from autograder.batch.class_list import build_class_list
from autograder.batch.container import format_container_advice
from autograder.batch.exercise_inference import AttemptCounts
from autograder.batch.history import History, read_history
from autograder.batch.output_directory import TERM_KEY, OutputDirectory, open_output_directory
from autograder.batch.revision import compute_revision
from autograder.batch.run import BatchRun
from autograder.batch.worker_pool import get_default_worker_count
from autograder.core.assignment import Assignment, generate_seed
from autograder.core.errors import InputError
from autograder.core.exercise import Exercise
from autograder.core.gradebook import REPORTS_DIRECTORY, AssignmentSettings
from autograder.core.i18n import _
from autograder.diagnosis import packages
from autograder.execution.host.selection import GradingLauncher
from autograder.lms.export import Export
from autograder.lms.export_reader import read_export
from autograder.lms.registry import LAYOUTS
from autograder.lms.upload import prepare_upload
from autograder.reports.summary import format_plan, print_lines
from autograder.submissions.download import Download, open_download
from autograder.submissions.filenames import Layout


@dataclass(frozen=True)
class GradeOptions:
    """The options of `linreg grade`, apart from those that select the assignment."""

    source: Path
    output_path: Path
    worker_count: int | None = None
    layout: Layout | None = None
    export_path: Path | None = None
    column_title: str = ""
    scales_scores: bool = True
    replaces_scores: bool = False
    locates_faults: bool = True
    student_id: str | None = None
    """The one student to grade again."""
    arguments: tuple[str, ...] = ()
    """The command line after `linreg`, to repeat in a container."""


def grade_download(
    assignment: Assignment, options: GradeOptions, launcher: GradingLauncher
) -> None:
    """Grade `options.source` on `assignment` in processes from `launcher`, and print a summary."""
    _validate_options(options)
    input_paths = [assignment.path, options.export_path, *assignment.private_paths]
    with open_output_directory(options.output_path) as output:
        if output.load_value(TERM_KEY) is not None:
            message = _("{path} holds a term's marks. Give the assignment an `--out` of its own.")
            raise InputError(message.format(path=output.path))
        history = read_history(output)
        if history.settings:
            assignment = carryover.inherit_settings(assignment, history.settings)
        export = read_export(options.export_path) if options.export_path else None
        with open_download(
            options.source,
            LAYOUTS.values(),
            layout=options.layout,
            due=assignment.due,
            excluded_paths=[output.path, *filter(None, input_paths)],
            enrollment=export.enrollment if export else None,
        ) as download:
            run = _plan_run(assignment, options, download, export, output, history)
            worker_count = options.worker_count or get_default_worker_count()
            gradebook = run.grade_class(launcher, worker_count, options.locates_faults)
    if launcher.sandbox == "wasm":
        paths = [options.source, options.output_path, *filter(None, input_paths)]
        print_lines(format_container_advice(gradebook, options.arguments, paths))


def _validate_options(options: GradeOptions) -> None:
    output_paths = options.output_path, options.output_path / REPORTS_DIRECTORY
    if options.source.resolve() in map(Path.resolve, output_paths):
        message = _("`--out {out}` would write into {source}. Give it a directory of its own.")
        raise InputError(message.format(out=options.output_path, source=options.source))
    if not options.export_path and (
        options.column_title or options.replaces_scores or not options.scales_scores
    ):
        raise InputError(_("`--column`, `--no-scale` and `--replace-marks` need `--gradebook`."))


def _plan_run(
    assignment: Assignment,
    options: GradeOptions,
    download: Download,
    export: Export | None,
    output: OutputDirectory,
    history: History,
) -> BatchRun:
    carryover.check_layout(history, download)
    students, layout, upload = [s.student for s in download.submissions], download.layout, None
    if export:
        upload = replace(
            prepare_upload(export, students, layout.name, options.column_title, assignment.title),
            scales_scores=options.scales_scores,
            replaces_scores=options.replaces_scores,
        )
    is_whole_class = options.student_id is None
    if options.student_id is not None:
        download = download.select_student(options.student_id)
    exercises, warning = _select_exercises(assignment, download, history.settings, output.path)
    if warning and export:
        raise InputError(_("The LMS's column is not filled on a guess.") + " " + warning)
    packages.require_packages(exercises)
    seed = next(s for s in (assignment.seed, history.seed, generate_seed()) if s is not None)
    assignment, revision = (
        replace(assignment, exercises=exercises, seed=seed),
        compute_revision(exercises),
    )
    class_list = build_class_list(download, history, upload, is_whole_class)
    carryover.check_comparable(class_list.kept.values(), assignment, revision, output.path)
    points = {e.id: e.points for e in exercises} | {q.id: q.points for q in assignment.questions}
    adjustments = read_adjustments(output.path, class_list.submitted | class_list.kept, points)
    print_lines(format_plan(download, exercises))
    return BatchRun(
        assignment,
        seed,
        download,
        output,
        history,
        class_list,
        adjustments,
        upload,
        revision,
        warning,
        reads_cache=is_whole_class,
    )


def _select_exercises(
    assignment: Assignment, download: Download, settings: AssignmentSettings | None, directory: Path
) -> tuple[tuple[Exercise, ...], str]:
    """Return the exercises to grade `download` on, and a warning if that is a weak inference."""
    exercises, available, warning = assignment.exercises, assignment.available_exercises, ""
    if settings and settings.points:
        if not exercises:
            carryover.check_available(available, settings, directory)
            counts = AttemptCounts(download.submissions, available)
            exercises, warning = counts.confirm_exercises(settings.points), settings.doubts
        carryover.check_exercises(exercises, settings, directory)
    elif not exercises:
        text = _("No exercises were named, so every chapter that anyone attempted is graded.")
        print_lines([text])
        return AttemptCounts(download.submissions, available).infer_exercises()
    return exercises, warning
