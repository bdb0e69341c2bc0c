#!/usr/bin/env bash
# Dumps the database of each URL file in $URLS into a new folder of $BACKUPS, and keeps the newest $KEEP folders.
# A folder gets its dated name only once it is whole, and nothing is pruned before that.
set -euo pipefail
shopt -s nullglob
umask 077 # Dumps hold password hashes.
mkdir -p "$BACKUPS"
rm -rf "$BACKUPS"/.partial-* # What a killed run left.
partial=$(mktemp -d "$BACKUPS/.partial-XXXXXX")
trap 'rm -rf "$partial"' EXIT
trap 'exit 1' TERM INT

dump() (
  url=$(<"$1")
  # A process list shows arguments.
  if [[ $url =~ ^([a-z]+://[^:/@]*):([^/@]*)(@.*)$ ]]; then
    url=${BASH_REMATCH[1]}${BASH_REMATCH[3]}
    password=${BASH_REMATCH[2]//\\/%5c}
    printf -v PGPASSWORD %b "${password//%/\\x}"
    export PGPASSWORD
  fi
  # Where the services would use the system's authorities, libpq looks only in the user's home.
  if [[ $url == *sslmode=verify-* ]]; then
    export PGSSLROOTCERT=$partial/authorities.pem
    for folder in ${SSL_CERT_DIR//:/ }; do
      for file in "$folder"/*; do
        if [[ -f $file ]]; then printf '%s\n' "$(<"$file")"; fi
      done
    done >"$PGSSLROOTCERT"
  fi
  PGCONNECT_TIMEOUT=30 pg_dump --no-password --format=custom --file="$2" --dbname="$url"
  pg_restore --file=/dev/null "$2" # Reads it all back.
  rm -f "$partial/authorities.pem"
)

for file in "$URLS"/*; do dump "$file" "$partial/${file##*/}.dump"; done
backup=$BACKUPS/$(date -u +%Y-%m-%dT%H%M%SZ)
mv -T "$partial" "$backup"
sync "$BACKUPS"
echo "Wrote $backup"

older=()
for folder in "$BACKUPS"/????-??-??T??????Z; do
  if [[ $folder != "$backup" ]]; then older+=("$folder"); fi
done
for ((index = 0; index <= ${#older[@]} - KEEP; index++)); do
  # Renamed first, so that a half-deleted folder never looks whole.
  mv -T "${older[index]}" "$partial"
  rm -r "$partial"
  echo "Deleted ${older[index]}"
done
