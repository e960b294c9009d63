"""`python -m benchmarks` runs every benchmark. Each module also runs alone, with its options."""

import subprocess
import sys

NAMES = "learner library site browser serve localization copies scale term sandboxes grading"

for name in NAMES.split():
    subprocess.run([sys.executable, "-m", f"benchmarks.{name}"], check=True)
    print(flush=True)
