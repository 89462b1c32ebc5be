#!/usr/bin/env bash
# Usage: slurm.sh FOLDER COMMAND...
# Runs COMMAND beside a one-node Slurm that keeps its state in FOLDER. All of it lives in namespaces of its own, so it
# has only a loopback network, the machine's /etc/slurm is never written, and no process outlives COMMAND.
set -euo pipefail

if [ -z "${INSIDE_NAMESPACES:-}" ]; then
    if [ -e "${SLURM_CONF:-/etc/slurm/slurm.conf}" ]; then
        echo "This machine has a Slurm configuration of its own; refusing to run." >&2
        exit 3
    fi
    INSIDE_NAMESPACES=1 exec unshare --net --mount --uts --pid --fork --kill-child --mount-proc bash "$0" "$@"
fi

state=$1
shift
mkdir -p "$state"/{etc,spool,saved}
hostname localhost
ip link set lo up
ip address add 127.0.0.2/8 dev lo  # with 127.0.0.1 alone, Slurm resolves no address at all
mount --bind "$state/etc" /etc/slurm  # the executor's job step drops SLURM_CONF

cat > /etc/slurm/slurm.conf <<CONF
ClusterName=test
SlurmctldHost=localhost(127.0.0.1)
SlurmUser=root
AuthInfo=socket=$state/munge.socket
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
StateSaveLocation=$state/saved
SlurmdSpoolDir=$state/spool
SlurmctldPidFile=$state/slurmctld.pid
SlurmdPidFile=$state/slurmd.pid
SlurmctldLogFile=$state/slurmctld.log
SlurmdLogFile=$state/slurmd.log
JobCompType=jobcomp/filetxt
JobCompLoc=$state/completed.log
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
JobAcctGatherType=jobacct_gather/none
SelectType=select/cons_tres
SelectTypeParameters=CR_Core
SlurmdParameters=config_overrides
MinJobAge=43200
ReturnToService=2
NodeName=localhost NodeAddr=127.0.0.1 CPUs=2 RealMemory=16000
PartitionName=main Nodes=localhost Default=YES State=UP
CONF

mungekey --create --keyfile="$state/munge.key"
munged --force --key-file="$state/munge.key" --socket="$state/munge.socket" --pid-file="$state/munge.pid" \
    --log-file="$state/munge.log" --seed-file="$state/munge.seed" 2> /dev/null
slurmctld
slurmd
for _ in $(seq 60); do
    [ "$(sinfo --noheader --format=%t 2> /dev/null)" = idle ] && break
    sleep 0.5
done
"$@"
