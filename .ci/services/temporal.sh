# A real Temporal server, which keeps its data in memory.
# shellcheck shell=bash disable=SC2154 # `run` sets $tools

temporal_version=1.7.0
temporal_dir=$tools/temporal/$temporal_version
temporal_port=$(free_port)

if [[ ! -e $temporal_dir/installed ]]; then
  rm -rf "$temporal_dir"
  micromamba create --quiet --yes --prefix "$temporal_dir" --override-channels --channel conda-forge "temporalio-cli=$temporal_version"
  touch "$temporal_dir/installed"
fi

start temporal "$temporal_dir/bin/temporal" server start-dev --headless --ip 127.0.0.1 --port "$temporal_port" --log-level error
await temporal "$temporal_dir/bin/temporal" task-queue describe --task-queue ready --address "127.0.0.1:$temporal_port"

export SKILLDRILL_TEST_TEMPORAL=127.0.0.1:$temporal_port
