"""The headline ratios, in about six minutes: `python -m benchmarks.headline`."""

from benchmarks import grading

SAMPLE_SIZE = 20

if __name__ == "__main__":
    grading.print_header()
    for scenario in grading.SCENARIOS.values():
        grading.compare_graders(scenario, has_demo=False, sample_size=SAMPLE_SIZE, is_quick=True)
