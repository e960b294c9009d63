"""Rare shared evidence is listed, and what independent students share is not."""

import random

import pytest

from autograder.copies import course_material
from autograder.copies.answers import Answer
from autograder.copies.evidence import AnswerIndex
from autograder.copies.features import extract_code_features
from autograder.copies.groups import CANDIDATE_COUNT, find_copies
from autograder.core.i18n import set_language
from autograder.core.questions import Question
from autograder.exercises.catalogue import load_course, select_exercises
from autograder.parsing.stub_source import build_stub
from benchmarks.honest_class import AnswerGrammar, disguise_code
from book.extensions.code_translation import translate_solution
from tests.copies.samples import LONG_COMMENT, UNUSUAL_COST

GRAMMAR = AnswerGrammar("development")
PROMPT = (
    "Explain in your own words why the cost function of linear regression squares every error "
    "before it takes the mean, and say what would go wrong on the delivery data if it did not."
)
MATERIALS = [
    *map(
        course_material.build_exercise_material, select_exercises(",".join(GRAMMAR.code_templates))
    ),
    course_material.build_question_material(Question("why_square", PROMPT, 1)),
]


def generate_class(size):
    students = (GRAMMAR.generate_answers(random.Random(number)) for number in range(size))
    return {
        f"s{number:03}": {key: Answer(text) for key, text in texts.items()}
        for number, texts in enumerate(students)
    }


def list_groups(item_id, texts, size=60):
    """Return the groups in an independent class whose first students give `texts` instead."""
    answers = generate_class(size)
    for work, text in zip(answers.values(), texts, strict=False):
        work[item_id] = Answer(text)
    findings = find_copies(MATERIALS, answers)
    assert all(len(group.matches) == len(group.student_ids) - 1 for group in findings.groups)
    return [sorted(group.student_ids) for group in findings.groups]


def test_independent_students_are_not_listed_nor_compared_in_all_pairs(monkeypatch):
    pairs, original = set(), AnswerIndex.compare_students

    def record_pair(index, *pair):
        pairs.add(pair)
        return original(index, *pair)

    monkeypatch.setattr(AnswerIndex, "compare_students", record_pair)
    assert len(find_copies(MATERIALS, generate_class(200)).student_ids) <= 2
    assert 0 < len(pairs) <= 200 * CANDIDATE_COUNT


@pytest.mark.parametrize("language", ["en", "zh"])
def test_every_solution_as_the_site_shows_it_is_listed_though_all_paste_it(language):
    set_language(language)
    missed = []
    for exercise in load_course():
        work = {exercise.id: Answer(translate_solution(exercise))}
        material = course_material.build_exercise_material(exercise)
        findings = find_copies([material], dict.fromkeys("abc", work))
        if len(findings.solution_matches) != 3 or findings.groups:
            missed.append(exercise.id)
    assert missed == []


@pytest.mark.parametrize("language", ["en", "zh"])
def test_the_handout_is_not_evidence(language):
    set_language(language)
    for exercise in load_course():
        material = course_material.build_exercise_material(exercise)
        hints = (course_material.translate_text(hint, language) for hint in exercise.hints)
        comments = "".join(f"# {line}\n" for hint in hints for line in hint.splitlines())
        assert not material.extract_features(Answer(comments + build_stub(exercise))), exercise.id


def test_disguised_copies_of_one_answer_make_one_group():
    copies = [disguise_code(UNUSUAL_COST, random.Random(seed), seed == 3) for seed in range(4)]
    assert copies[0] != copies[1]
    assert list_groups("cost", [UNUSUAL_COST, *copies]) == [[f"s00{n}" for n in range(5)]]


def test_what_much_of_the_class_shares_is_not_rare():
    assert list_groups("cost", [f"# {LONG_COMMENT}\n{UNUSUAL_COST}"] * 20) == []


@pytest.mark.parametrize(("has_starter", "size"), [(True, 5), (False, 10)])
def test_a_class_that_converges_on_the_solution_is_not_listed(has_starter, size):
    exercises = [e for e in load_course() if bool(e.starter) == has_starter][:15]
    materials = list(map(course_material.build_exercise_material, exercises))
    work = {m.id: Answer(disguise_code(m.solutions[0].text, random.Random(0))) for m in materials}
    assert not find_copies(materials, {str(n): work for n in range(size)}).student_ids


def test_disguised_solutions_are_listed():
    answers = generate_class(60)
    for material in MATERIALS[:-1]:
        text = disguise_code(material.solutions[0].text, random.Random(0))
        answers["s000"][material.id] = Answer(text)
    assert [m.student_id for m in find_copies(MATERIALS, answers).solution_matches] == ["s000"]


def test_a_long_comment_is_evidence_even_in_invalid_code_but_a_docstring_is_not():
    texts = [f"def cost(X, y, theta):\n    # {LONG_COMMENT}\n    return {end}" for end in "1("]
    assert list_groups("cost", texts) == [["s000", "s001"]]
    assert list_groups("cost", [f'def cost(X, y, theta):\n    """{LONG_COMMENT}"""'] * 2) == []


def test_unusual_wrong_results_add_up():
    def list_students(shared_count):
        answers = generate_class(60)
        for student_id in ("s000", "s001"):
            for material in MATERIALS[:shared_count]:
                results = f"you return {len(material.id)}.{MATERIALS.index(material)}"
                answers[student_id][material.id] = Answer("", results)
        return find_copies(MATERIALS, answers).student_ids

    assert (list_students(1), list_students(5)) == (set(), {"s000", "s001"})


def test_prose_is_evidence_but_the_prompt_and_formulas_are_not():
    chinese = (
        "我外婆开过面包店，她说晚到十分钟比两次各晚五分钟糟糕得多，"
        "因为顾客只记得最差的那一次，所以要让大的误差付出更高的代价。"
    )
    for text in (LONG_COMMENT, chinese):
        assert list_groups("why_square", [f"Well: {text}", f"{text} Yes."]) == [["s000", "s001"]]
    formula = " + ".join(f"x_{n} y_{n}" for n in range(30))
    assert list_groups("why_square", [f"{PROMPT} $${formula}$$"] * 2) == []


def test_common_wording_does_not_look_rare_in_small_classes():
    grammar, listed_count = AnswerGrammar("held_out"), 0
    questions = (Question(key, "", 1) for key in grammar.written_templates)
    materials = list(map(course_material.build_question_material, questions))
    for seed in range(30):
        texts = {str(n): grammar.generate_answers(random.Random(f"{seed} {n}")) for n in range(10)}
        answers = {key: {m.id: Answer(texts[key][m.id]) for m in materials} for key in texts}
        listed_count += len(find_copies(materials, answers).student_ids)
    assert listed_count <= 3


def test_spans_count_characters_and_not_bytes():
    text = "def f(θ):\n    名字 = θ + 1; é = 名字 * 2  # 注释\n    for i in θ:\n        pass"
    spans = sorted(span for s in extract_code_features(Answer(text)).values() for span in s)
    assert [text[slice(*span)] for span in spans] == [
        "名字 = θ + 1",
        "é = 名字 * 2",
        "# 注释",
        "for i in θ",
    ]
