#!/usr/bin/env bash
# Builds the release archives into dist/, for each OS/ARCH given or else for all four.
# One commit and one version of Go, tar and gzip give the same bytes.
set -euo pipefail
cd "$(dirname "$0")/.."
umask 022
export LC_ALL=C CGO_ENABLED=0 GOFLAGS=-mod=readonly GOWORK=off GOAMD64=v1 GOARM64=v8.0
programs=(./cmd/av ./cmd/avreplay)
[ $# -gt 0 ] || set -- linux/amd64 linux/arm64 darwin/amd64 darwin/arm64

fail() { echo "dist: $*" >&2; exit 1; }

tar=$(command -v gtar || command -v tar)
[[ $("$tar" --version) == *GNU* ]] || fail "it needs GNU tar, as tar or gtar"
git rev-parse --verify --quiet HEAD >/dev/null || fail "it needs a Git clone, from which Go takes the version"

# licences prints the licence and notice files in a directory, each under a title.
licences() {
  find "$1" -maxdepth 1 -type f \( -iname 'licen[cs]e*' -o -iname 'copying*' -o -iname 'notice*' -o -iname 'patents*' \) ! -name '*.go' | sort |
    while read -r file; do
      printf '\n======== %s: %s\n\n' "$2" "${file##*/}"
      cat "$file"
    done
}

# notices prints those of all that is linked in, from each package's directory up to its module's.
notices() {
  cat <<'TEXT'
av and avreplay contain the Go modules below, unchanged. Each is under its own
licence. The source of each, including those under the Mozilla Public License,
is at its module path, and `go mod download PATH@VERSION` fetches it.
TEXT
  local text
  text=$(licences "$(go env GOROOT)" "Go $(go env GOVERSION)")
  [ -n "$text" ] || fail "this installation of Go has no LICENSE in its GOROOT"
  echo "$text"
  go list -deps -f '{{with .Module}}{{if not .Main}}{{.Path}}@{{.Version}}|{{.Dir}}|{{$.Dir}}{{end}}{{end}}' "${programs[@]}" |
    while IFS='|' read -r module root dir; do
      while [[ $dir == "$root"* ]]; do
        echo "$module|${dir#"$root"}|$root"
        dir=${dir%/*}
      done
    done | sort -u |
    while IFS='|' read -r module below root; do
      text=$(licences "$root$below" "$module$below")
      [ -n "$text$below" ] || fail "$module has no licence file"
      [ -z "$text" ] || echo "$text"
    done
}

rm -rf dist
mkdir dist
stage=$(mktemp -d)
trap 'rm -rf "$stage"' EXIT
for platform; do
  export GOOS=${platform%/*} GOARCH=${platform#*/}
  go build -trimpath -buildvcs=true -ldflags='-s -w' -o "$stage/new/" "${programs[@]}"
  version=$(go version -m "$stage/new/av" | awk '$1 == "mod" { print $3 }')
  [[ $version == v* ]] || fail "Go stamped no version; build in a clone, not in a linked worktree"
  git ls-files -z LICENSE examples | "$tar" --create --null --files-from - | "$tar" --extract --directory "$stage/new"
  notices >"$stage/new/NOTICES"
  name=agentvector_${version}_${GOOS}_$GOARCH
  mv "$stage/new" "$stage/$name"
  "$tar" --create --directory "$stage" --format=ustar --sort=name --mtime="@$(git log -1 --format=%ct)" \
    --owner=0 --group=0 --numeric-owner --mode=u=rwX,go=rX "$name" | gzip -9n >"dist/$name.tar.gz"
done
cd dist
if command -v sha256sum >/dev/null; then sha256sum -- *.tar.gz; else shasum -a 256 -- *.tar.gz; fi | tee SHA256SUMS
