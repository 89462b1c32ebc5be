"""What the Snakefile calls: warm workers, the run lock and publishing."""
