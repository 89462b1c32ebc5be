FOLDS = "results/folds/{name}.parquet"
PERTURBED = "results/data/{name}.parquet"
PREPARED = "results/prepared/{name}.parquet"


rule split:
    """Assign rows to folds, the same for every model and condition."""
    input:
        pipeline.inputs(FOLDS),
    output:
        FOLDS,
    localrule: True
    run:
        pipeline.run(output)


rule perturb:
    """Damage each fold, from the statistics of its training rows."""
    input:
        pipeline.inputs(PERTURBED),
    output:
        PERTURBED,
    wildcard_constraints:
        name=r"[^/]+-r\d+",
    localrule: True
    run:
        pipeline.run(output)


rule preprocess:
    """Fit a recipe on each training fold, once for all the models that use it."""
    input:
        pipeline.inputs(PREPARED),
    output:
        PREPARED,
    localrule: True
    run:
        pipeline.run(output)
