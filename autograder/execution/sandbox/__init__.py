"""Code that shares a process with a submission. It imports no exercise and no reference."""

import lazy_loader

__getattr__ = lazy_loader.attach(__name__, ["probes"])[0]
