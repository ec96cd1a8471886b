# shellcheck shell=bash disable=SC2154  # docker/cluster sets $name.
# Each host is a container.

compose() {
  PIGIRON_ROOT=$(pwd -P) docker compose --project-name "$name" --file docker/compose.yaml "$@"
}

is_up() {
  [[ -n $(compose ps --quiet) ]]
}

up() {
  compose up --build --wait --wait-timeout 300
}

run() {
  local terminal=()
  [[ -t 0 && -t 1 ]] || terminal=(-T)
  compose exec ${terminal[@]+"${terminal[@]}"} --env HADOOP_USER_NAME --env HADOOP_CLASSPATH --env HADOOP_OPTS \
    client "$@"
}

down() {
  compose down --volumes --timeout 1
}
