"""Transformers that turn numeric columns into intervals."""
