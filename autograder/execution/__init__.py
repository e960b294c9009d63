"""Run a submission: `host` is trusted, `sandbox` is not, and `protocol` connects them."""
