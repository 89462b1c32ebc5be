"""C4.5, and the pieces of it that PART and the ensembles build on."""
