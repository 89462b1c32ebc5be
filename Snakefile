# Foldwise: which classifier is better, and can I defend that?

from snakemake.utils import min_version

from foldwise.study.load import PUBLISHED
from foldwise.workflow.pipeline import Pipeline

min_version("9.27")


configfile: str(workflow.current_basedir.join("config.yaml"))


pipeline = Pipeline(workflow, config)


rule all:
    """The studies that `studies` names. With no output it always runs, which keeps results/studies/ current."""
    input:
        pipeline.targets(pipeline.settings.studies),
    localrule: True
    run:
        pipeline.publish(pipeline.settings.studies)


rule published:
    """The eight published studies, at their full protocols."""
    input:
        pipeline.targets(PUBLISHED),
    localrule: True
    run:
        pipeline.publish(PUBLISHED)


include: "rules/data.smk"
include: "rules/folds.smk"
include: "rules/fit.smk"
include: "rules/analysis.smk"
include: "rules/report.smk"


onstart:
    pipeline.start()


onsuccess:
    pipeline.finish()


onerror:
    pipeline.finish()
