# shellcheck shell=bash disable=SC2154  # docker/cluster sets $name.
# Each host is a network namespace with its own name and hosts file. A bridge joins them; no route leads out.

hosts=(master worker1 worker2 client)
subnet=10.77.0

[[ $EUID == 0 && -n $(command -v ip) ]] || fail 'needs a Docker engine, or root and iproute2 on Linux'

# Most clusters that run Pig have Java 8.
JAVA_HOME=$(scripts/tool jdk8)
export JAVA_HOME
export HADOOP_HOME=$PWD/build/cluster/lib HADOOP_CONF_DIR=$PWD/docker/conf CLUSTER_DATA=$PWD/build/cluster/data
export PATH=$PWD/docker/bin:$JAVA_HOME/bin:$PATH

exists() {
  [[ -e /run/netns/$name-$1 ]]
}

is_up() {
  exists switch
}

on() {
  # shellcheck disable=SC2016  # The inner shell expands these.
  ip netns exec "$name-$1" unshare --uts \
    sh -c 'hostname "$0" && mount --bind "$CLUSTER_DATA/hosts" /etc/hosts && exec "$@"' "$@"
}

connect_hosts() {
  local host number=0
  ip netns add "$name-switch"
  ip -n "$name-switch" link add br0 type bridge
  ip -n "$name-switch" link set br0 up
  echo '127.0.0.1 localhost' >"$CLUSTER_DATA/hosts"
  for host in "${hosts[@]}"; do
    number=$((number + 1))
    echo "$subnet.$number $host" >>"$CLUSTER_DATA/hosts"
    ip netns add "$name-$host"
    ip -n "$name-switch" link add "v-$host" type veth peer name eth0 netns "$name-$host"
    ip -n "$name-switch" link set "v-$host" master br0 up
    ip -n "$name-$host" addr add "$subnet.$number/24" dev eth0
    ip -n "$name-$host" link set eth0 up
    ip -n "$name-$host" link set lo up
  done
}

up() {
  local host deadline=$((SECONDS + 300))
  rm -rf "$CLUSTER_DATA"
  mkdir -p "$CLUSTER_DATA"
  connect_hosts
  for host in "${hosts[@]}"; do
    on "$host" setsid --fork node start </dev/null >"$CLUSTER_DATA/$host.log" 2>&1
  done
  for host in "${hosts[@]}"; do
    until on "$host" node healthy; do
      [[ $SECONDS -lt $deadline && -n $(ip netns pids "$name-$host") ]] ||
        fail "$host did not start: see the logs in $CLUSTER_DATA"
      sleep 0.5
    done
  done
}

run() {
  on client "$@"
}

# HDFS is thrown away, so nothing is gained by a gentle stop. The logs stay.
down() {
  local host pids
  for host in "${hosts[@]}" switch; do
    exists "$host" || continue
    while mapfile -t pids < <(ip netns pids "$name-$host") && ((${#pids[@]})); do
      kill -KILL "${pids[@]}" 2>/dev/null || true
      sleep 0.1
    done
    ip netns delete "$name-$host"
    rm -rf "${CLUSTER_DATA:?}/$host/tmp"
  done
}
