# snakemake --profile profiles/slurm
# Slow fits go to Slurm, with requests that follow the data's size and double on each retry. All else runs here.
executor: slurm
jobs: 200
local-cores: 2
retries: 2
latency-wait: 60

# squeue needs no accounting database. It needs MinJobAge to be at least three polling intervals.
slurm-status-command: squeue
slurm-init-seconds-before-status-checks: 5
seconds-between-status-checks: 5

# default-resources:
#   slurm_partition: compute
#   slurm_account: my-project
