"""Fitting folds, and scoring the stored predictions."""
