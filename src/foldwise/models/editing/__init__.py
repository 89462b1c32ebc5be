"""Editors, which remove the training rows that mislead a nearest-neighbour rule."""
