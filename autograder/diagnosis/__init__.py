"""Find the cause of a wrong answer. `rules.RULES` lists the rules in order."""
