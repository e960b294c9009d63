"""`python -m autograder` is the `linreg` command."""

import sys

from autograder.cli.main import main

sys.exit(main())
