# Snakemake loads this profile by itself, also beside --profile. docs/architecture.md gives the reason for each key.
force-use-threads: true
rerun-triggers: [mtime]
nolock: true
ignore-incomplete: true
keep-going: true
scheduler: greedy
scheduler-subsample: 16
