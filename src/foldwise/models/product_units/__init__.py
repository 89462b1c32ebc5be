"""Product-unit neural networks: one readable formula, found by evolution."""
