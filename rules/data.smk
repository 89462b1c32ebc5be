DOWNLOAD = "results/downloads/{name}"
DATA = "results/data/{name}.parquet"


rule fetch:
    """Download and check a file, always on the submitting host."""
    input:
        pipeline.inputs(DOWNLOAD),
    output:
        DOWNLOAD,
    localrule: True
    run:
        pipeline.run(output)


rule load:
    """Read a file, or derive one set from another, into a typed table."""
    input:
        pipeline.inputs(DATA),
    output:
        DATA,
    wildcard_constraints:
        name=r"[^/]+-[0-9a-f]{16}",
    localrule: True
    run:
        pipeline.run(output)


rule generate:
    """Draw a synthetic data set."""
    input:
        pipeline.inputs(DATA),
    output:
        DATA,
    wildcard_constraints:
        name="[^/]+-generated",
    localrule: True
    run:
        pipeline.run(output)
