# shellcheck shell=bash
# Finds programs, and installs missing ones into a folder of the project's own, without root.
# Source it from the project's root, then call `provide` or `require` with the programs.

tools=$PWD/.tools
# Root runs PostgreSQL as `nobody`, who may not be allowed into the checkout.
if [[ $EUID == 0 ]] && ! runuser -u nobody -- test -x "$PWD" 2>/dev/null; then
  tools=/var/cache/turnstone-tools
fi

extend_path() {
  local folder
  for folder in /usr/lib/postgresql/*/bin "$tools"/conda/bin "$tools"/npm/node_modules/.bin \
    "$tools"/debian/usr/bin "$tools"/debian/usr/lib/postgresql/*/bin; do
    if [[ -d $folder && :$PATH: != *:$folder:* ]]; then PATH=$PATH:$folder; fi
  done
  for folder in "$tools"/debian/usr/lib/*-linux-gnu; do
    if [[ -d $folder ]]; then export LD_LIBRARY_PATH=${LD_LIBRARY_PATH:+$LD_LIBRARY_PATH:}$folder; fi
  done
}

# Prints those of the programs that are not on PATH.
lacking() {
  local program
  for program; do command -v "$program" >/dev/null || echo "$program"; done
}

from_conda_forge() {
  local installer program packages=() verb=create
  installer=$(command -v micromamba mamba conda | head -1) || true
  [[ $installer ]] || return 0
  for program; do
    case $program in
      initdb) packages+=(postgresql) ;;
      kube-apiserver) packages+=(kubernetes-server) ;;
      kubectl) packages+=(kubernetes-client) ;;
      *) packages+=("$program") ;;
    esac
  done
  if [[ -d $tools/conda/conda-meta ]]; then verb=install; fi
  "$installer" "$verb" --yes --quiet --prefix "$tools/conda" --override-channels -c conda-forge "${packages[@]}"
}

from_debian() {
  local program packages=() archive
  command -v apt-get >/dev/null || return 0
  for program; do
    case $program in
      initdb) packages+=(postgresql) ;;
      redis-server | prometheus | shellcheck | jq | curl | openssl) packages+=("$program") ;;
    esac
  done
  ((${#packages[@]})) || return 0
  local apt=(apt-get -qq -o "Dir::State::lists=$tools/apt/lists" -o "Dir::Cache=$tools/apt"
    -o Debug::NoLocking=1 -o "APT::Sandbox::User=$(id -un)")
  mkdir -p "$tools"/apt/{lists,archives}/partial
  "${apt[@]}" update && "${apt[@]}" install --yes --download-only --no-install-recommends "${packages[@]}" || return
  for archive in "$tools"/apt/archives/*.deb; do dpkg-deb -x "$archive" "$tools/debian"; done
  rm -r "$tools/apt"
}

from_npm() {
  if [[ " $* " == *" buf "* ]] && command -v npm >/dev/null; then
    npm install --silent --no-package-lock --prefix "$tools/npm" @bufbuild/buf
  fi
}

# Does its best. Ask `lacking` afterwards.
provide() {
  local source missing announced=
  extend_path
  for source in from_conda_forge from_debian from_npm; do
    read -r -d '' -a missing < <(lacking "$@") || true
    ((${#missing[@]})) || return 0
    [[ $announced ]] || echo "Installing ${missing[*]} into $tools" >&2
    announced=yes
    mkdir -p "$tools"
    "$source" "${missing[@]}" >&2 || echo "Installing ${source//_/ } failed" >&2
    extend_path
  done
}

require() {
  provide "$@"
  if [[ $(lacking "$@") ]]; then
    echo "Cannot install: $(lacking "$@" | xargs). Put them, or micromamba, on PATH." >&2
    exit 1
  fi
}
