#!/usr/bin/env bash
# Gradescope runs this once for each submission.
set -euo pipefail
root=$(cd "$(dirname "$0")" && pwd)
root=${root%/source}
exec "$root/venv/bin/python" -P -m autograder.batch.gradescope_run "$root"
