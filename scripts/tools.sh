# shellcheck shell=bash
# Finds programs, and installs missing ones into a folder of the project's own, without root.
# Source it from the project's root, then call `provide` or `require` with the programs,
# or `python_packages` or `node_packages` for libraries.

tools=$PWD/.tools
# Root runs PostgreSQL as `nobody`, who may not be allowed into the checkout.
if [[ $EUID == 0 ]] && ! runuser -u nobody -- test -x "$PWD" 2>/dev/null; then
  tools=/var/cache/turnstone-tools
fi

extend_path() {
  local folder
  # Ahead of Debian's own `psql`, a Perl script that takes longer to start than most statements to run.
  for folder in /usr/lib/postgresql/*/bin; do
    if [[ -d $folder && :$PATH: != *:$folder:* && $(command -v initdb) == "" ]]; then PATH=$folder:$PATH; fi
  done
  for folder in "$tools"/conda/bin "$tools"/npm/node_modules/.bin "$tools"/cargo/bin \
    /usr/games "$tools"/debian/usr/{bin,games} "$tools"/debian/usr/lib/postgresql/*/bin; do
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
      helm) packages+=(kubernetes-helm) ;;
      faketime) packages+=(libfaketime) ;;
      promtool | fairy-stockfish) ;; # conda-forge has neither.
      node) packages+=('nodejs>=22') ;;
      python3) packages+=('python=3.12') ;;
      *) packages+=("$program") ;;
    esac
  done
  ((${#packages[@]})) || return 0
  if [[ -d $tools/conda/conda-meta ]]; then verb=install; fi
  "$installer" "$verb" --yes --quiet --prefix "$tools/conda" --override-channels -c conda-forge "${packages[@]}"
}

# FOLDER PACKAGE...: unpacks Debian's packages, with those that they need and this machine lacks.
# With `suite` set, they come from that release of Debian on this machine's mirror, with all that they need.
unpack_debian() {
  local folder=$1 state=$1.apt archive mirror
  shift
  command -v apt-get >/dev/null || return 0
  local apt=(apt-get -qq -o "Dir::State::lists=$state/lists" -o "Dir::Cache=$state"
    -o Debug::NoLocking=1 -o "APT::Sandbox::User=$(id -un)")
  mkdir -p "$state"/{lists,archives}/partial
  if [[ ${suite:-} ]]; then
    # shellcheck disable=SC2016 # apt expands it.
    mirror=$(apt-get indextargets --no-release-info --format '$(REPO_URI)' | grep -m1 '/debian/$') || return
    echo "deb [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $mirror $suite main" >"$state/sources.list"
    apt+=(-o "Dir::Etc::SourceList=$state/sources.list" -o Dir::Etc::SourceParts=/dev/null -o Dir::State::status=/dev/null)
  fi
  "${apt[@]}" update && "${apt[@]}" install --yes --download-only --no-install-recommends "$@" || return
  for archive in "$state"/archives/*.deb; do dpkg-deb -x "$archive" "$folder"; done
  rm -r "$state"
}

# Does its best to put a PgBouncer on PATH that can carry prepared statements, as those from 1.21 on do.
provide_pgbouncer() {
  local root=$tools/pgbouncer
  PATH=$root/launcher:$PATH
  has_recent_pgbouncer && return
  echo "Installing pgbouncer into $root" >&2
  suite=trixie unpack_debian "$root" pgbouncer >&2 || true
  [[ -x $root/usr/sbin/pgbouncer ]] || return 0
  mkdir -p "$root/launcher"
  cat >"$root/launcher/pgbouncer" <<'LAUNCHER'
#!/usr/bin/env bash
root=$(dirname "$0")/..
libraries=("$root"/usr/lib/*-linux-gnu)
exec "${libraries[0]}"/ld-linux*.so.* --library-path "${libraries[0]}" "$root/usr/sbin/pgbouncer" "$@"
LAUNCHER
  chmod +x "$root/launcher/pgbouncer"
  hash -r
}

# Does its best. Valkey's package has programs with Redis's names, so it gets a folder of its own, last on PATH.
provide_valkey() {
  local root=$tools/valkey
  PATH=$PATH:$root/conda/bin
  command -v valkey-server >/dev/null && return
  echo "Installing valkey-server into $root" >&2
  tools=$root from_conda_forge valkey-server >&2 || true
}

has_recent_pgbouncer() { pgbouncer --version 2>/dev/null | grep -Eq '^PgBouncer 1\.(2[1-9]|[3-9][0-9])'; }

from_debian() {
  local program packages=()
  for program; do
    case $program in
      initdb) packages+=(postgresql) ;;
      promtool) packages+=(prometheus) ;;
      redis-server | prometheus | fairy-stockfish | shellcheck | jq | curl | openssl) packages+=("$program") ;;
    esac
  done
  ((${#packages[@]})) || return 0
  unpack_debian "$tools/debian" "${packages[@]}"
}

from_npm() {
  if [[ " $* " == *" buf "* ]] && command -v npm >/dev/null; then
    npm install --silent --no-package-lock --prefix "$tools/npm" @bufbuild/buf
  fi
}

from_crates_io() {
  if [[ " $* " == *" cargo-nextest "* ]]; then cargo install --quiet --locked --root "$tools/cargo" cargo-nextest; fi
}

# Does its best. Ask `lacking` afterwards.
provide() {
  local source missing announced=
  extend_path
  for source in from_conda_forge from_debian from_npm from_crates_io; do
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

# PROGRAM WANTED CHECK...: where CHECK fails, since PROGRAM is missing or unfit, puts conda-forge's first on PATH.
require_fit() {
  local program=$1 wanted=$2
  shift 2
  "$@" &>/dev/null && return
  PATH=$tools/conda/bin:$PATH
  "$@" &>/dev/null && return
  echo "Installing $program into $tools" >&2
  from_conda_forge "$program" >&2 || true
  hash -r
  "$@" &>/dev/null && return
  echo "Cannot install $wanted. Put it, or micromamba, on PATH." >&2
  exit 1
}

# Installs these requirements files into a virtual environment, and puts that first on PATH.
python_packages() {
  local venv=$tools/python file arguments=()
  if ! cat "$@" | cmp -s - "$venv/installed" || ! "$venv/bin/python" -c '' 2>/dev/null; then
    require_fit python3 "Python 3.11 or later, with venv" \
      python3 -c 'import ensurepip, sys; sys.exit(sys.version_info < (3, 11))'
    echo "Installing $* into $venv" >&2
    for file; do arguments+=(--requirement "$file"); done
    python3 -m venv --clear "$venv"
    "$venv/bin/pip" install --quiet --disable-pip-version-check "${arguments[@]}"
    cat "$@" >"$venv/installed"
  fi
  PATH=$venv/bin:$PATH
}

has_recent_node() {
  command -v npm && node -e 'const [major, minor] = process.versions.node.split(".").map(Number)
    process.exit(major * 100 + minor >= 2019 ? 0 : 1)'
}

# Installs what FOLDER/package.json names, and links FOLDER/node_modules to it, since Node looks only there.
node_packages() {
  local folder=$1 store=$tools/node/$1
  require_fit node "Node.js 20.19 or later, with npm" has_recent_node
  # Someone who has run `npm install` there keeps their folder.
  if [[ -d $folder/node_modules && ! -L $folder/node_modules ]]; then store=$folder; fi
  if ! cmp -s "$folder/package.json" "$store/node_modules/.installed"; then
    echo "Installing $folder/package.json into $store" >&2
    mkdir -p "$store"
    [[ $store == "$folder" ]] || cp "$folder/package.json" "$store"
    (cd "$store" && npm install --loglevel=error --include=dev --no-package-lock --ignore-scripts --no-audit --no-fund) >&2
    cp "$folder/package.json" "$store/node_modules/.installed"
  fi
  [[ $store == "$folder" ]] || ln -sfn "$store/node_modules" "$folder/node_modules"
}

# Puts Chromium on PATH. Its many libraries get a folder of their own, where no other program finds them.
# The shell without a user interface opens a page for much less CPU than the whole browser.
require_chromium() {
  local root=$tools/chromium
  PATH=$PATH:$root/launcher
  command -v chromium >/dev/null && return
  echo "Installing chromium into $root" >&2
  unpack_debian "$root" chromium-headless-shell fonts-liberation >&2 || true
  if [[ ! -x $root/usr/lib/chromium/chromium-headless-shell ]]; then
    echo "Cannot install Chromium. Put it on PATH, under the name chromium." >&2
    exit 1
  fi
  mkdir -p "$root/launcher"
  cat >"$root/launcher/fonts.conf" <<'CONF'
<fontconfig>
  <include ignore_missing="yes">/etc/fonts/fonts.conf</include>
  <dir prefix="relative">../usr/share/fonts</dir>
</fontconfig>
CONF
  cat >"$root/launcher/chromium" <<'LAUNCHER'
#!/usr/bin/env bash
root=$(dirname "$0")/..
LD_LIBRARY_PATH=$(printf '%s:' "$root"/{,usr/}lib/*-linux-gnu{,/pulseaudio})$root/usr/lib/chromium \
  FONTCONFIG_FILE=$root/launcher/fonts.conf exec "$root/usr/lib/chromium/chromium-headless-shell" "$@"
LAUNCHER
  chmod +x "$root/launcher/chromium"
}

# Builds the workspace's programs, and prints their folder. `--tests` picks the features that `cargo test` has built.
debug_programs() {
  cargo build --locked --workspace --all-features --bins --tests >&2 &&
    echo "$(cargo metadata --no-deps --format-version 1 | jq -r .target_directory)/debug"
}
