"""Sources, readers, checks, generators, perturbations, folds and preprocessing."""
