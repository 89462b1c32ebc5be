"""Baselines that belong to no other family."""
