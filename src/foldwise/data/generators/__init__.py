"""Synthetic classification tasks."""
