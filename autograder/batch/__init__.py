"""Grade a class: scheduling, the result cache and the output directory."""
