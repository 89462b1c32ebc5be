# snakemake --profile profiles/generic
# For any other scheduler: give a command that submits the job script and prints the job's id.
executor: cluster-generic
jobs: 200
local-cores: 2
retries: 2
latency-wait: 60
seconds-between-status-checks: 5

# PBS
cluster-generic-submit-cmd: qsub -V -l select=1:ncpus={threads}:mem={resources.mem_mb}mb -l walltime={resources.runtime}:00
cluster-generic-cancel-cmd: qdel

# Grid Engine
# cluster-generic-submit-cmd: qsub -terse -V -cwd -l h_vmem={resources.mem_mb}M -l h_rt=0:{resources.runtime}:0

# A job that the scheduler kills leaves no trace. To notice it, add a script that prints running, success or failed.
# cluster-generic-status-cmd: ./status.sh
