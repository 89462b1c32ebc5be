"""The manifest, and what it makes possible: verifying, bundling and pruning results."""
