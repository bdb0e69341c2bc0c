# shellcheck shell=bash

# COMMAND...: runs it with mounts of its own, on a network that holds nothing but its own loopback.
isolated() {
  local options=(--net --mount)
  if [[ $EUID != 0 ]]; then options+=(--map-current-user --keep-caps); fi
  if ! unshare "${options[@]}" ip link set lo up; then
    echo "These tests need Linux with unshare and ip, and either root or user namespaces." >&2
    exit 1
  fi
  OUTER_MOUNTS=$(readlink /proc/self/ns/mnt) unshare "${options[@]}" bash -c 'ip link set lo up && exec "$@"' - "$@"
}
