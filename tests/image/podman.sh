# shellcheck shell=bash
# A Podman that sees and changes none of the user's images. Source it after scripts/tools.sh.

# Its libraries get a folder of their own, where no other program finds them.
require_podman() {
  # shellcheck disable=SC2154 # scripts/tools.sh sets it.
  local root=$tools/podman
  PATH=$PATH:$root/launcher:$root/usr/bin:$root/usr/sbin
  [[ $(lacking podman runc) ]] || return 0
  echo "Installing podman and runc into $root" >&2
  unpack_debian "$root" podman runc >&2 || true
  if [[ -x $root/usr/bin/podman ]]; then
    mkdir -p "$root/launcher"
    # It needs its policy.json, and looks for one only in /etc and under HOME.
    ln -sfn etc "$root/.config"
    cat >"$root/launcher/podman" <<'LAUNCHER'
#!/usr/bin/env bash
root=$(dirname "$0")/..
LD_LIBRARY_PATH=$(printf '%s:' "$root"/{,usr/}lib/*-linux-gnu)$root/usr/lib HOME=$root exec "$root/usr/bin/podman" "$@"
LAUNCHER
    chmod +x "$root/launcher/podman"
  fi
  hash -r
  if [[ $(lacking podman runc) ]]; then
    echo "Cannot install: $(lacking podman runc | xargs). Put them on PATH." >&2
    exit 1
  fi
}

# FOLDER: every later `podman` keeps its settings, images, containers and volumes there.
podman_in() {
  export CONTAINERS_CONF=$1/containers.conf CONTAINERS_STORAGE_CONF=$1/storage.conf
  # runc and cgroupfs need neither systemd nor cgroups v2. Podman's own ulimits are above what some machines allow.
  cat >"$CONTAINERS_CONF" <<CONF
[containers]
default_ulimits = ["nofile=1024:1024", "nproc=4096:4096"]
[engine]
runtime = "runc"
cgroup_manager = "cgroupfs"
events_logger = "none"
lock_type = "file"
tmp_dir = "$1/state"
[network]
network_config_dir = "$1/networks"
CONF
  cat >"$CONTAINERS_STORAGE_CONF" <<CONF
[storage]
driver = "overlay"
graphroot = "$1/storage"
runroot = "$1/running"
[storage.options.overlay]
skip_mount_home = "true"
CONF
}
