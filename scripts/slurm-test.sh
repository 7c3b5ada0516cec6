#!/usr/bin/env bash
# Runs cluster/slurm-array.sh on a one-node Slurm that listens on loopback, requeues its tasks in
# both ways, and compares the merged shards with an unsharded run. It also tries the tasks that must
# not be requeued.
#
# It needs root, and Debian's slurmctld, slurmd, slurm-client and munge.
set -euo pipefail

root=$(cd "$(dirname "$0")/.." && pwd)
export MEXHUNT=${MEXHUNT:-$root/target/release/mexhunt}
work=$(mktemp -d)
chmod 755 "$work"
cd "$work"
daemons=()

finish() {
    local status=$?
    ((status == 0)) || tail -n 20 ./*.log ./*.out >&2 || true
    timeout 5 scancel --name=mexhunt 2>/dev/null || true
    kill "${daemons[@]}" 2>/dev/null || true
    wait
    rm -rf "$work"
}
trap finish EXIT

# Repeats a command until it succeeds, for at most two minutes.
await() {
    for _ in $(seq 600); do
        "$@" >/dev/null 2>&1 && return
        sleep 0.2
    done
    echo "gave up waiting for: $*" >&2
    exit 1
}

export SLURM_CONF=$work/slurm.conf
cat >"$SLURM_CONF" <<CONF
ClusterName=test
SlurmctldHost=$(hostname -s)(127.0.0.1)
SlurmctldPort=16817
SlurmdPort=16818
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
SlurmUser=root
AuthInfo=socket=$work/munge.socket,cred_expire=5
StateSaveLocation=$work/state
SlurmdSpoolDir=$work/spool
SlurmctldPidFile=$work/slurmctld.pid
SlurmdPidFile=$work/slurmd.pid
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
JobAcctGatherType=jobacct_gather/none
MpiDefault=none
MailProg=/bin/true
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=sched_interval=1,batch_sched_delay=0
SlurmdParameters=config_overrides
ReturnToService=2
NodeName=localhost NodeAddr=127.0.0.1 CPUs=2
PartitionName=test Nodes=localhost Default=YES
CONF
mkdir state spool
(umask 077 && head -c 128 /dev/urandom >munge.key)

munged --foreground --force --key-file="$work/munge.key" --socket="$work/munge.socket" \
    --pid-file="$work/munged.pid" --seed-file="$work/munged.seed" >munged.log 2>&1 &
daemons+=($!)
await test -S munge.socket
slurmctld -D >slurmctld.log 2>&1 &
daemons+=($!)
slurmd -D -N localhost >slurmd.log 2>&1 &
daemons+=($!)
is_idle() { [[ $(sinfo --noheader --format=%T) == idle ]]; }
await is_idle

question=(octal census --digits 3 --lead "0,4" --max-heap 36000)
submit() { sbatch --parsable --array=0 "$root/cluster/slurm-array.sh" parts 2 "${question[@]}"; }
jobs=("$(submit)" "$(MEXHUNT_FIRST_SHARD=1 submit)")

# Shard 0 is requeued from outside, as by preemption. Shard 1 gets the warning of its time limit.
await test -s parts/checkpoint-0/units -a -s parts/checkpoint-1/units
scontrol requeue "${jobs[0]}_0"
scancel --batch --signal=USR1 "${jobs[1]}_0"
for job in "${jobs[@]}"; do
    await grep -q "the work is saved" "slurm-${job}_0.out"
done

is_done() { [[ -z $(squeue --noheader) && -f parts/part-0.csv && -f parts/part-1.csv ]]; }
await is_done
"$MEXHUNT" merge parts/part-*.csv --out merged.csv
"$MEXHUNT" "${question[@]}" --out whole.csv
cmp merged.csv whole.csv

# A hunt that runs out of Slurm's time leaves its report, and is not requeued.
hunt=$(sbatch --parsable --array=0 "$root/cluster/slurm-array.sh" hunted 1 octal hunt 0.6 --time-limit 1h)
await test -s hunted/checkpoint-0/units
scancel --batch --signal=USR1 "${hunt}_0"
await is_done
"$MEXHUNT" merge hunted/part-0.csv | grep -q '^0.6,0.37,1,open,'

# The shards of a verification merge.
"$MEXHUNT" pure count --length 11 --out counts.csv
sbatch --array=0-1 "$root/cluster/slurm-array.sh" verdicts 2 verify counts.csv --strict
await test -s verdicts/part-0.csv.shard -a -s verdicts/part-1.csv.shard
await is_done
"$MEXHUNT" merge verdicts/part-*.csv | grep -q ',confirmed,$'

# A verification that has saved new work is requeued. One that is cancelled stays so.
printf 'code,period,preperiod\n0.6,1000000000,1000000000\n' >claim.csv
check=$(sbatch --parsable --array=0 "$root/cluster/slurm-array.sh" checked 1 \
    verify claim.csv --strict --checkpoint-every 0.2s)
await compgen -G 'checked/checkpoint-0/*.snapshot'
scancel --batch --signal=USR1 "${check}_0"
is_running_again() { [[ $(scontrol show job "${check}_0") == *JobState=RUNNING*Restarts=1* ]]; }
await is_running_again
saved=$(cksum checked/checkpoint-0/*.snapshot)
has_advanced() { [[ $(cksum checked/checkpoint-0/*.snapshot) != "$saved" ]]; }
await has_advanced
scancel "${check}_0"
await is_done
[[ -e checked/checkpoint-0/unfinished ]]

# A run that can save nothing within its limit is not requeued.
short=$(sbatch --parsable --array=0 "$root/cluster/slurm-array.sh" short 1 pure count --length 30 --time-limit 0s)
await is_done
grep -q "nothing new was saved" "slurm-${short}_0.out"
echo "Slurm: the tasks that asked for it were requeued, and the shards merge into the unsharded report"
