# Sourced by checks.sh, inside the namespaces: starts munge and Slurm in the working folder.

# Waits for up to two minutes until a command succeeds.
await() {
  local deadline=$((SECONDS + 120))
  until "$@"; do
    ((SECONDS < deadline)) || fail "gave up waiting for: $*"
    sleep 0.2
  done
}

node_is_idle() { [[ $(sinfo --noheader --format %t 2>/dev/null) == idle ]]; }

start_cluster() {
  local state=$PWD/cluster
  (($$ == 1)) || fail "start this through spec/slurm/run, which makes the namespaces"
  # Slurm listens on the address of the host's name. The C library resolves no name for it while
  # 127.0.0.1 is the only address.
  hostname localhost
  ip link set lo up
  ip address add 127.0.0.2/8 dev lo

  mkdir -p "$state"/{controller,node}
  chmod 755 . "$state"
  mungekey --create --keyfile "$state/munge.key"
  munged --key-file "$state/munge.key" --socket "$state/munge.socket" \
    --pid-file "$state/munge.pid" --seed-file "$state/munge.seed" --log-file "$state/munge.log"

  export SLURM_CONF=$state/slurm.conf
  cat >"$SLURM_CONF" <<CONF
ClusterName=thermolua
SlurmctldHost=localhost(127.0.0.1)
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
AuthInfo=socket=$state/munge.socket
StateSaveLocation=$state/controller
SlurmdSpoolDir=$state/node
SlurmctldPidFile=$state/controller.pid
SlurmdPidFile=$state/node.pid
SlurmctldLogFile=$state/controller.log
SlurmdLogFile=$state/node.log
MailProg=/bin/true
ProctrackType=proctrack/pgid
SelectType=select/cons_tres
SchedulerParameters=batch_sched_delay=0,sched_interval=1
SlurmdParameters=config_overrides
NodeName=localhost NodeAddr=127.0.0.1 CPUs=2
PartitionName=all Nodes=localhost Default=YES
CONF
  slurmctld
  slurmd
  await node_is_idle
}
