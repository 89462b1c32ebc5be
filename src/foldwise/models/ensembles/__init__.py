"""Ensembles over any base classifier: those built by editing, and their rivals."""
