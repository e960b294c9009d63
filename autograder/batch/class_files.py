"""Write the files that describe a whole class: marks, uploads, results and the class report."""

from dataclasses import asdict, dataclass

from autograder.batch.feedback_archive import ARCHIVE_NAME, build_feedback_archive
from autograder.batch.history import store_listed_ids
from autograder.batch.output_directory import OutputDirectory
from autograder.core import checksums
from autograder.core.filenames import get_base_name
from autograder.core.gradebook import AssignmentSettings, Gradebook, Notice
from autograder.core.i18n import _
from autograder.core.questions import Question
from autograder.lms.roster import build_roster
from autograder.lms.upload import Upload
from autograder.reports import exports
from autograder.reports.feedback_text import format_feedback

UPLOAD_NAME = "upload.csv"
CLASS_REPORT_NAME = "index.html"


@dataclass(frozen=True)
class ClassFiles:
    """The class's files in `output`. `software_digest` identifies the code that renders them."""

    output: OutputDirectory
    upload: Upload | None
    settings: AssignmentSettings
    software_digest: str

    def remove_pages(self, gradebook: Gradebook) -> None:
        """Remove the files that would contradict the new marks of `gradebook` until rewritten."""
        for name in (CLASS_REPORT_NAME, ARCHIVE_NAME, *(q.page_name for q in gradebook.questions)):
            self.output.remove_unedited_file(name)

    def write_marks(self, gradebook: Gradebook) -> tuple[list[str], list[Notice]]:
        """Write the CSV files and `results.json`. Return their names, and notices."""
        output, notices = self.output, []
        listed = {get_base_name(r.report_path) for r in gradebook.records}
        if unlisted := sorted(p for p in output.list_reports() if get_base_name(p) not in listed):
            text = _("These reports have no row. Grade their students again to add them:")
            notices.append(Notice(text, unlisted))
        names = [output.write_file("grades.csv", exports.render_grades_csv(gradebook))]
        if self.upload:
            data, upload_notices = self.upload.build_file(
                gradebook, lambda record: format_feedback(record, gradebook.title, is_brief=True)
            )
            notices += [*upload_notices, *self._back_up_upload(self.upload, gradebook, data)]
            names.append(output.write_file(UPLOAD_NAME, data))
        elif (output.path / UPLOAD_NAME).exists():
            text = _(
                "upload.csv is from an earlier run. Pass `--gradebook` to bring it up to date."
            )
            notices.append(Notice(text))
        return [*names, self.write_results(gradebook)], notices

    def write_results(self, gradebook: Gradebook) -> str:
        """Write `gradebook` as `results.json`, and return its name."""
        data = self._render_results(gradebook)
        store_listed_ids(self.output, data, [record.student.id for record in gradebook.records])
        return self.output.write_file("results.json", data)

    def write_marking_pages(self, gradebook: Gradebook) -> list[str]:
        """Write the page of each question of `gradebook`, and return their names."""
        return [self._write_marking_page(gradebook, question) for question in gradebook.questions]

    def write_archive(self, gradebook: Gradebook) -> tuple[list[str], list[Notice]]:
        """Write `feedback.zip` if an LMS can take it. Return its name in a list, and notices."""
        output, export = self.output, self.upload.export if self.upload else None
        archive, notices = build_feedback_archive(gradebook, export, output.path)
        return [] if archive is None else [output.write_file(ARCHIVE_NAME, archive)], notices

    def write_class_report(self, gradebook: Gradebook, notices: list[Notice]) -> str:
        """Write `index.html` with `notices`, and return its name."""
        from autograder.reports.pages import render_class_report

        page = checksums.append_html_checksum(render_class_report(gradebook, notices))
        name = self.output.write_file(CLASS_REPORT_NAME, page)
        self.output.remove_superseded_files()
        return name

    def _write_marking_page(self, gradebook: Gradebook, question: Question) -> str:
        from autograder.reports.marking_page import render_marking_page

        key = f"html {question.id}"
        cached = self.output.load_cached(key, self.software_digest) or {}
        rendered: dict[str, str] = {}

        def render_text(markdown: str) -> str:
            if markdown not in cached:
                from autograder.reports.written_text import render_written_text

                cached[markdown] = render_written_text(markdown)
            return rendered.setdefault(markdown, cached[markdown])

        page = render_marking_page(gradebook, question, render_text)
        self.output.store_cached(key, self.software_digest, rendered)
        return self.output.write_file(question.page_name, checksums.append_html_checksum(page))

    def _render_results(self, gradebook: Gradebook) -> bytes:
        """Return `gradebook` as `results.json`, with the digests of files without a checksum."""
        # A kept report of commit c658d56 has none. Its record has no layout either.
        legacy_paths = {r.report_path for r in gradebook.records if not r.layout_name}
        digests = {
            name: digest
            for name, digest in sorted(self.output.load_digests().items())
            if name in legacy_paths or name.endswith(".csv")
        }
        data = exports.render_results_json(
            gradebook,
            assignment=asdict(self.settings),
            file_checksums=digests,
            checksum=checksums.PLACEHOLDER,
        )
        return checksums.insert_checksum(data)

    def _back_up_upload(self, upload: Upload, gradebook: Gradebook, data: bytes) -> list[Notice]:
        """Rename the earlier `upload.csv` if it may hold scores that the new `data` lacks."""
        output, path = self.output, self.output.path / UPLOAD_NAME
        if not path.is_file() or path.read_bytes() == data:
            return []
        if output.has_written(UPLOAD_NAME):
            carried_over = {record.student for record in gradebook.carried_over_records}
            if not carried_over or output.is_edited(UPLOAD_NAME):
                return []
            if carried_over <= set(build_roster(upload.export, gradebook.records).owners.values()):
                return []
        backup_name = output.back_up_file(UPLOAD_NAME)
        return [Notice(_("The earlier upload.csv is now {name}.").format(name=backup_name))]
