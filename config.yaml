# Override any key on the command line: snakemake --cores 8 --config studies=[epunn-noise,my/study.yaml] offline=true

# The studies to run: shipped ones by name (see `foldwise list studies`), your own by path.
studies: [tour]

# A folder that is searched for a data file before it is downloaded.
mirror: null

# Never contact a data site. The sets that only those have are left out, and the report names them.
offline: false

# The most folds in one fit job; no score depends on it. 1 gives a job per fold. null gives one per data set and model,
# or several if the fits are slow.
folds_per_job: null

# Seconds that one fit, with its tuning and predictions, may take before it is recorded as failed. null sets no limit.
fit_timeout_s: 3600

# Fit again the folds that raised an error. Time-outs and crashes are always fitted again.
retry_failed: false
