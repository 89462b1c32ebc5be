"""Tests on score tables. No files, no plots."""
