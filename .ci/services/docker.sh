# A private Docker engine, with its own socket and storage, which leaves the firewall alone.
# shellcheck shell=bash

docker_dir=$(mktemp -d) # a socket's path must be short
docker_root=()
((EUID == 0)) || docker_root=(sudo --non-interactive)

if ! PATH=$PATH:/usr/sbin command -v dockerd >/dev/null; then
  "${docker_root[@]}" apt-get update -qq
  "${docker_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -qq --yes --no-install-recommends docker.io
fi

# The engine is root's, so `run` cannot signal it: this stands in between, and stops it by its pid file.
docker_engine() {
  echo '{}' >"$docker_dir/daemon.json"
  "${docker_root[@]}" env PATH="$PATH:/usr/sbin" dockerd --config-file "$docker_dir/daemon.json" --group "$(id -gn)" \
    --data-root "$docker_dir/data" --exec-root "$docker_dir/exec" --pidfile "$docker_dir/pid" \
    --host "unix://$docker_dir/docker.sock" --containerd-namespace "skilldrill-$$" \
    --iptables=false --ip-masq=false --ip-forward=false --ip 127.0.0.1 &
  trap '"${docker_root[@]}" kill "$(cat "$docker_dir/pid")"' TERM
  wait || wait # the first ends with the signal
  "${docker_root[@]}" rm -rf --one-file-system "$docker_dir"
}

start docker docker_engine
await docker curl --fail --max-time 5 --unix-socket "$docker_dir/docker.sock" http://localhost/_ping

export SKILLDRILL_TEST_DOCKER_HOST=unix://$docker_dir/docker.sock
