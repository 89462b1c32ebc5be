FIGURES = "results/analyses/{study}/figures-{digest}"
REPORT = "results/analyses/{study}/report-{digest}"
MANIFEST = "results/analyses/{study}/manifest-{digest}.json"


rule plot:
    """Draw a share of the figures."""
    input:
        pipeline.study_inputs(FIGURES),
    output:
        report(
            directory(FIGURES),
            patterns=["{figure}.png"],
            category="{study}",
            subcategory="Figures",
            labels={"figure": "{figure}"},
        ),
    localrule: True
    run:
        pipeline.run(output)


rule report:
    """Write the HTML report, and the CSV and LaTeX tables."""
    input:
        pipeline.study_inputs(REPORT),
    output:
        report(
            directory(REPORT),
            patterns=["{page}.html"],
            category="{study}",
            subcategory="Report",
            labels={"study": "{study}"},
        ),
    localrule: True
    run:
        pipeline.run(output)


rule manifest:
    """Record where each number came from."""
    input:
        pipeline.study_inputs(MANIFEST),
    output:
        MANIFEST,
    localrule: True
    run:
        pipeline.run(output)
