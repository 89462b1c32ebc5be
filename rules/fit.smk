FIT = "results/fits/{dataset}/{batch}.parquet"


rule fit:
    """Fit one model on a batch of folds. This is the rule that a cluster runs."""
    input:
        pipeline.inputs(FIT),
    output:
        FIT,
    wildcard_constraints:
        batch=r"[^/]+\d",
    priority: 1
    resources:
        mem_mb=pipeline.memory_mb(FIT),
        runtime=pipeline.minutes(FIT),
    run:
        pipeline.run(output)


rule quick_fit:
    """The same, for a batch that takes less time than a cluster needs to start it."""
    input:
        pipeline.inputs(FIT),
    output:
        FIT,
    wildcard_constraints:
        batch=r"[^/]+-quick",
    localrule: True
    run:
        pipeline.run(output)
