"""Run notebooks from top to bottom in IPython, each in its own process and directory.

It reads a JSON list of notebooks, and prints for each what `cost` returns where the mean squared
error is 1, or the exception that stopped the notebook.
"""

import json
import os
import sys
import tempfile

import numpy as np
from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

notebooks = json.load(sys.stdin)
results = os.fdopen(os.dup(1), "w")
os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
shell = InteractiveShell.instance(config=Config(HistoryManager={"enabled": False}))
shell.run_cell("%time pass")
for cells in notebooks:
    with tempfile.TemporaryDirectory() as directory:
        if os.fork() == 0:
            os.chdir(directory)
            sys.path.insert(0, directory)
            try:
                for cell in cells:
                    shell.run_cell(cell).raise_error()
                result = float(shell.user_ns["cost"](np.ones((1, 1)), np.zeros(1), np.ones(1)))
            except Exception as error:
                result = repr(error)
            print(json.dumps(result), file=results, flush=True)
            os._exit(0)
        os.wait()
