"""Rule learners, decision tables and generalised exemplars."""
