#!/usr/bin/env bash
# Run a command on a throwaway one-node SLURM: unshare --net --mount bash one_node_slurm.sh FOLDER COMMAND...
# In its own network and mount namespaces, the cluster reaches nothing and changes nothing outside FOLDER.
set -euo pipefail
state=$1
shift
mkdir -p "$state"/{etc,state,spool}
ip link set lo up
ip address add 127.0.0.2/8 dev lo

cat >"$state/etc/slurm.conf" <<CONF
ClusterName=test
SlurmctldHost=$(hostname -s)(127.0.0.1)
SlurmUser=root
AuthInfo=socket=$state/munge.socket
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
SelectType=select/cons_tres
SelectTypeParameters=CR_Core_Memory
SchedulerParameters=batch_sched_delay=0,sched_interval=1
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
SlurmdParameters=config_overrides
StateSaveLocation=$state/state
SlurmdSpoolDir=$state/spool
SlurmctldPidFile=$state/slurmctld.pid
SlurmdPidFile=$state/slurmd.pid
NodeName=$(hostname -s) NodeAddr=127.0.0.1 CPUs=8 RealMemory=32000
PartitionName=main Nodes=ALL Default=YES MaxTime=INFINITE State=UP
CONF
mount --bind "$state/etc" /etc/slurm

trap 'kill $(jobs -p) 2>/dev/null; wait' EXIT
(umask 077 && head -c 1024 /dev/urandom >"$state/munge.key")
munged --foreground --force --key-file="$state/munge.key" --socket="$state/munge.socket" \
    --pid-file="$state/munge.pid" --seed-file="$state/munge.seed" 2>"$state/munge.log" &
for _ in $(seq 50); do [ -S "$state/munge.socket" ] && break || sleep 0.2; done
slurmctld -D 2>"$state/slurmctld.log" &
slurmd -D 2>"$state/slurmd.log" &
for _ in $(seq 60); do [ "$(sinfo --noheader --format=%t 2>/dev/null)" = idle ] && break || sleep 1; done
"$@"
