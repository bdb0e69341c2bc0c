# shellcheck shell=bash
# Makes the images that deploy/Dockerfile starts from, so that none is pulled. Source it after scripts/tools.sh.

# FOLDER PACKAGE...: the packages of Debian's slim image, and these. They are unpacked, and their scripts do not run.
debian_root() {
  local root=$1
  shift
  suite=bookworm unpack_debian "$root" '?essential' '?priority(required)' apt "$@" >&2
  cp "$root/usr/share/base-passwd/passwd.master" "$root/etc/passwd"
  cp "$root/usr/share/base-passwd/group.master" "$root/etc/group"
  cp "$root/usr/share/libc-bin/nsswitch.conf" "$root/etc"
}

# FOLDER: what Rust's slim image adds to Debian's, with this machine's toolchain and authorities.
rust_root() {
  local root=$1 toolchain
  toolchain=$(rustc --print sysroot)
  if [[ ! -d $toolchain/lib/rustlib || $toolchain == /usr ]]; then
    echo "The base image needs a Rust toolchain in a folder of its own, as rustup installs it." >&2
    exit 1
  fi
  debian_root "$root" gcc libc6-dev
  ln -s gcc "$root/usr/bin/cc"
  mkdir -p "$root/usr/local/cargo" "$root/etc/ssl/certs"
  cp -a "$toolchain"/{bin,lib} "$root/usr/local"
  cp "${SSL_CERT_FILE:-/etc/ssl/certs/ca-certificates.crt}" "$root/etc/ssl/certs/ca-certificates.crt"
}

make_base_images() {
  local names name root settings
  mapfile -t names < <(awk '$1 == "FROM" { print $2 }' deploy/Dockerfile | sort -u)
  for name in "${names[@]}"; do
    echo "Making $name" >&2
    root=$(mktemp -d)
    chmod 755 "$root"
    settings=(--change 'ENV PATH=/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin')
    case $name in
      debian:bookworm-slim) debian_root "$root" ;;
      rust:*-slim-bookworm)
        rust_root "$root"
        settings+=(--change 'ENV CARGO_HOME=/usr/local/cargo') ;;
      *) echo "tests/image/base-images.sh cannot make $name." >&2; exit 1 ;;
    esac
    tar -C "$root" -c . | podman import --quiet "${settings[@]}" - "localhost/$name" >/dev/null
    rm -r "$root"
  done
}
