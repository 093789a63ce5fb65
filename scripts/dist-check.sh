#!/usr/bin/env bash
# Tries each way of getting AgentVector that docs/install.md gives, outside the checkout:
# the archives in dist/, go install of the last commit, and a new module that imports it.
set -euo pipefail
cd "$(dirname "$0")/.."
clone=$PWD module=$(go list -m) host=$(go env GOHOSTOS)_$(go env GOHOSTARCH)

fail() { echo "dist-check: $*" >&2; exit 1; }

work=$(mktemp -d)
trap 'chmod -R u+w "$work"; rm -rf "$work"' EXIT
cd "$work"
mkdir home

# try VERSION COMMAND... holds an av to its version, and has it run the demo.
try() {
  local version=$1 said
  shift
  said=$(HOME=$work/home "$@" --version)
  [[ $version == v* && $said == *" $version "* ]] || fail "$* is $version, and says: $said"
  said=$(HOME=$work/home "$@" demo)
  [[ $said == *"every byte agrees"* ]] || fail "the demo of $* did not verify: $said"
}

[ -f "$clone/dist/SHA256SUMS" ] || fail "run make dist first"
(cd "$clone/dist" && if command -v sha256sum >/dev/null; then sha256sum --quiet -c SHA256SUMS; else shasum -a 256 --quiet -c SHA256SUMS; fi)
ran=
for archive in "$clone"/dist/*.tar.gz; do
  tar -xzf "$archive"
  name=$(basename "$archive" .tar.gz)
  IFS=_ read -r _ version os arch <<<"$name"
  for file in av avreplay LICENSE NOTICES examples/vigil/policy.yaml; do [ -s "$name/$file" ] || fail "$name lacks $file"; done
  emulator=qemu-aarch64
  [ "$arch" = arm64 ] || emulator=qemu-x86_64
  if [ "${os}_$arch" = "$host" ]; then
    emulator=env ran=yes
  elif [[ $os != linux || $host != linux_* ]] || ! command -v $emulator >/dev/null; then
    echo "not run  $name"
    continue
  fi
  try "$version" $emulator "$name/av"
  [[ $($emulator "$name/avreplay" --version) == *" $version "* ]] || fail "the avreplay of $name is not $version"
  echo "ok       $name"
done
[ -n "$ran" ] || fail "dist/ has no archive for $host"

# Git fetches the module from the clone. The module cache is new, so that yours never
# takes this commit for a published one, and is filled from yours where it can be.
GOPROXY=file://$(go env GOMODCACHE)/cache/download,$(go env GOPROXY)
export GOPROXY GOPRIVATE=$module GOMODCACHE=$work/modules GOBIN=$work/bin GOWORK=off GIT_ALLOW_PROTOCOL=file
export GIT_CONFIG_COUNT=1 GIT_CONFIG_KEY_0=url.file://$clone.insteadOf GIT_CONFIG_VALUE_0=https://$module
# As in make dist, whose compiled dependencies then serve again.
export CGO_ENABLED=0 GOFLAGS=-trimpath

go install "$module/cmd/av@HEAD" "$module/cmd/avreplay@HEAD"
version=$(go list -m -f '{{.Version}}' "$module@HEAD")
try "$version" bin/av
echo "ok       go install, $version"

mkdir app
cd app
cp "$clone/examples/embed/main.go" .
go mod init example.com/app
go get "$module@HEAD"
go build -o ../bin/embed .
HOME=$work/home ../bin/embed ../store notes.md
[ -s notes.md ] || fail "the new module did not make an allowed write"
if said=$(HOME=$work/home ../bin/embed ../store .env 2>&1) || [[ -e .env || $said != *"protects it"* ]]; then
  fail "the new module was not denied a write to .env: $said"
fi
echo "ok       a new module"

diff -r "$clone/testdata/kept" "$(go list -m -f '{{.Dir}}' "$module")/testdata/kept"
echo "ok       the kept stores are whole in the module"
