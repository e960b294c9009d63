"""Measure the false alarms, recall and time of `copies.html`: `python -m benchmarks.copies`."""

import argparse
import random
import time
import tomllib
import tracemalloc
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cache

from autograder.copies.answers import Answer, extract_answer
from autograder.copies.course_material import (
    CourseMaterial,
    build_exercise_material,
    build_question_material,
)
from autograder.copies.groups import find_copies
from autograder.core.limits import Limits
from autograder.core.questions import Question
from autograder.evaluation.grader import Grader
from autograder.execution.host.launcher import Launcher
from autograder.execution.host.selection import find_confinement_error, start_launcher
from autograder.exercises.catalogue import load_chapters, load_course, select_exercises
from benchmarks import localization
from benchmarks.honest_class import AnswerGrammar, disguise_code
from benchmarks.timing import print_header, print_row

type Work = dict[str, Answer]
type Class = dict[str, Work]
type Corpus = dict[str, list[Answer]]

COPIER_COUNT = 10
"""How many of a class's students are replaced by copiers in one trial."""


class Homework:
    """The assignment of the grammar `name`, and a seeded source of its graded students."""

    def __init__(self, name: str, launcher: Launcher) -> None:
        self._grammar, self._launcher, self._name = AnswerGrammar(name), launcher, name
        self._exercises = select_exercises(",".join(self._grammar.code_templates))
        self._grader = Grader(self._exercises, seed=1)
        self.code_materials = list(map(build_exercise_material, self._exercises))
        questions = (Question(key, "", 1) for key in self._grammar.written_templates)
        self.materials = self.code_materials + list(map(build_question_material, questions))

    def generate_student(self, number: int) -> Work:
        """Return the graded work of the independent student `number`."""
        texts = self._grammar.generate_answers(random.Random(f"{self._name} {number}"))
        code = "\n".join(["import numpy as np", *(texts[e.id] for e in self._exercises)])
        written = {key: Answer(texts[key]) for key in self._grammar.written_templates}
        return written | grade_script(code, self._grader, self._launcher)


def grade_script(source: str, grader: Grader, launcher: Launcher) -> Work:
    """Return the answers that `linreg grade` would store for the script `source`."""
    program, exercises = localization.build_program(source), grader.exercises
    verdicts = grader.grade_program("", program, launcher).exercises
    return {
        exercise.id: extract_answer(exercise, program, verdict, exercises)
        for exercise, verdict in zip(exercises, verdicts, strict=True)
    }


def split_classes(students: list[Work], size: int) -> list[Class]:
    """Return disjoint classes of `size` from `students`."""
    return [
        {f"s{number:04}": students[number] for number in range(start, start + size)}
        for start in range(0, len(students) - size + 1, size)
    ]


def format_share(count: int, total: int) -> str:
    """Return `count` out of `total`, with its percentage."""
    return f"{count:,} of {total:,} ({count / total:.1%})"


def measure_false_alarms(homework: Homework, students: list[Work]) -> None:
    """Print how many of the independent `students` are listed, in classes of several sizes.

    The last column is the recall at that size, if one student copies another's written answers.
    """
    questions = [material.id for material in homework.materials if material.is_prose]

    def is_copy_listed(answers: Class) -> bool:
        copier, source, *_others = answers
        work = answers[copier] | {key: answers[source][key] for key in questions}
        findings = find_copies(homework.materials, answers | {copier: work})
        return any({copier, source} <= set(group.student_ids) for group in findings.groups)

    titles = "Listed", "Most in one class", "A copied written answer is found"
    print_header("Independent students in a class", *titles)
    for size in dict.fromkeys([10, 30, 200, len(students)]):
        classes = split_classes(students, size)
        counts = [len(find_copies(homework.materials, c).student_ids) for c in classes]
        recall = format_share(sum(map(is_copy_listed, classes)), len(classes))
        listed = format_share(sum(counts), size * len(classes))
        print_row(f"{size:,}", listed, str(max(counts)), recall)


def measure_recall(homework: Homework, students: list[Work], corpus: Corpus) -> None:
    """Print how many copiers are listed with their source, in classes of 200 `students`."""
    rng, materials = random.Random(0), homework.code_materials
    learner_answers = [(m.id, answer) for m in materials for answer in corpus.get(m.id, ())]
    disguises: dict[str, Callable[[str], str]] = {
        "Unchanged": lambda text: text,
        "Disguised": lambda text: disguise_code(text, rng),
        "Disguised and edited": lambda text: disguise_code(text, rng, adds_statement=True),
    }

    def select_work(source: Work | None, item_count: int, number: int) -> Work:
        if not item_count:
            return dict([learner_answers[number % len(learner_answers)]])
        copied = random.Random(number).sample(materials, item_count)
        return {m.id: source[m.id] if source else rng.choice(m.solutions) for m in copied}

    def count_listed(
        disguise: Callable[[str], str], item_count: int, group_size: int
    ) -> Iterator[bool]:
        for trial, answers in enumerate(split_classes(students, 200)):
            ids, sources = list(answers), {}
            for index, copier in enumerate(ids[:COPIER_COUNT]):
                source = sources[copier] = ids[-1 - index // group_size] if group_size else ""
                work = select_work(answers.get(source), item_count, trial * COPIER_COUNT + index)
                if source:
                    answers[source] = answers[source] | work
                answers[copier] = answers[copier] | {
                    key: answer._replace(text=disguise(answer.text)) for key, answer in work.items()
                }
            findings = find_copies(materials, answers)
            groups = {s: group.student_ids for group in findings.groups for s in group.student_ids}
            groups[""] = [match.student_id for match in findings.solution_matches]
            yield from (copier in groups.get(source, ()) for copier, source in sources.items())

    print_header("Copied, in a class of 200", *disguises)
    for title, item_count, group_size in [
        ("Every published solution", len(materials), 0),
        ("One published solution", 1, 0),
        ("Every answer of a student", len(materials), 1),
        ("The same, by five copiers", len(materials), 5),
        ("One answer of a student", 1, 1),
        ("One answer from wrong_answers/", 0, 1),
    ]:
        trials = (list(count_listed(d, item_count, group_size)) for d in disguises.values())
        print_row(title, *(format_share(sum(found), len(found)) for found in trials))


def grade_corpus(names: list[str], is_corrected: bool, launcher: Launcher) -> Corpus:
    """Return the answers in the files `names` of wrong_answers/, fixed if `is_corrected`."""
    corpus: Corpus = defaultdict(list)
    for name in names:
        path = localization.DIRECTORY / f"{name}.toml"
        for entry in tomllib.loads(path.read_text("utf-8"))["answer"]:
            source, grader = entry["source"], Grader(select_exercises(entry["exercise"]), seed=1)
            for old, new in entry["fix"] * is_corrected:
                source = source.replace(old, new)
            corpus[entry["exercise"]] += grade_script(source, grader, launcher).values()
    return corpus


def measure_corpus(title: str, corpus: Corpus) -> None:
    """Print the false alarms in classes whose student k gives answer k of `corpus` to each item."""

    def count_listed(ids: list[str]) -> tuple[int, int]:
        answers: Class = defaultdict(dict)
        for key in ids:
            for number, answer in enumerate(corpus.get(key, ())):
                answers[str(number)][key] = answer
        materials = [material for material in load_materials() if material.id in ids]
        return len(find_copies(materials, answers).student_ids), len(answers)

    chapters = ([e.id for e in load_course() if e.chapter == n] for n in load_chapters())
    listed_count, total = map(sum, zip(*map(count_listed, chapters), strict=True))
    print_row(title, format_share(listed_count, total), format_share(*count_listed(list(corpus))))


@cache
def load_materials() -> list[CourseMaterial]:
    """Return the material of every exercise of the course."""
    return list(map(build_exercise_material, load_course()))


def measure_cost(homework: Homework, students: list[Work]) -> None:
    """Print the time and the peak memory of comparing 200 and all `students`."""

    def find_uncached_copies(answers: Class) -> None:
        find_copies((replace(m, feature_cache={}) for m in homework.materials), answers)

    print_header("Students", "CPU time", "Peak memory")
    for size in dict.fromkeys([200, len(students)]):
        answers = split_classes(students, size)[0]
        start_time = time.process_time()
        find_uncached_copies(answers)
        seconds = time.process_time() - start_time
        tracemalloc.start()
        find_uncached_copies(answers)
        peak_bytes = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        print_row(f"{size:,}", f"{seconds:.1f} s", f"{peak_bytes / 2**20:.0f} MB")


def main() -> None:
    """Print every table for one set."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--set", default="held_out", choices=["development", "held_out"])
    parser.add_argument("--students", type=int, default=2000, help="at least 200")
    options = parser.parse_args()
    with start_launcher(confined=not find_confinement_error()) as launcher:
        launcher.configure(set(), Limits())
        homework = Homework(options.set, launcher)
        students = list(map(homework.generate_student, range(options.students)))
    with start_launcher(confined=not find_confinement_error()) as launcher:
        launcher.configure({name for e in load_course() for name in e.needs}, Limits())
        names = list(dict.fromkeys(["development", options.set]))
        wrong, corrected = (grade_corpus(names, fix, launcher) for fix in (False, True))
    measure_false_alarms(homework, students)
    print()
    print_header("Listed, of wrong_answers/", "A chapter to a class", "The course in one class")
    measure_corpus("Wrong", wrong)
    measure_corpus("Corrected", corrected)
    print()
    measure_recall(homework, students, corrected)
    print()
    measure_cost(homework, students)


if __name__ == "__main__":
    main()
