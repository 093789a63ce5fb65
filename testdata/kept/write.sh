#!/usr/bin/env bash
# Adds a store and its bundle to this directory, as the av and avreplay in BIN write them:
#
#   testdata/kept/write.sh BIN NAME
#
# It prints the head to add to kept_test.go. It runs them in bubblewrap,
# so that they record no path of your machine.
set -euo pipefail

if [ "${1:-}" != inside ]; then
  bin=$(realpath "$1") out=$(realpath "$(dirname "$0")")/$2
  mkdir "$out" # fails for one that is there: what is kept is never written again
  exec bwrap --unshare-all --uid 1000 --hostname example --ro-bind /usr /usr --symlink usr/bin /bin --symlink usr/lib /lib --ro-bind-try /lib64 /lib64 \
    --proc /proc --dev /dev --tmpfs /tmp --dir /home/user --dir /srv/app/build --chdir /srv/app \
    --ro-bind "$bin" /opt/av --ro-bind "$0" /write.sh --bind "$out" /srv/kept \
    --clearenv --setenv HOME /home/user --setenv PATH /opt/av:/usr/bin --setenv AV_STORE /srv/kept/store bash /write.sh inside
fi

policy() { echo "{domain: vigil, resource: {budgets: [{name: life, meter: tokens, limit: $1}], degraded_at: 99, gated_at: 100}}" >/srv/policy.yaml; }
# decide PATTERN PROPOSAL fails unless the answer has the pattern.
decide() { { av decide --json <<<"$2" || true; } | grep -q "$1"; }

policy 1000
av init --policy /srv/policy.yaml
decide '"allow"' '{"id":"first","actor":"agent","kind":"file.write","args":{"path":"notes.md"}}'
decide '"duplicate":true' '{"id":"first","actor":"agent","kind":"file.write","args":{"path":"notes.md"}}'
decide '"deny"' '{"actor":"agent","kind":"file.write","args":{"path":"/etc/hosts"}}'
decide '"escalate"' '{"actor":"agent","kind":"shell.exec","args":{"command":"rm -rf build"}}'
av approve 4 --note 'only build output'
decide '"allow"' '{"actor":"agent","kind":"shell.exec","args":{"command":"rm -rf build"}}'
decide '"allow"' '{"actor":"agent","kind":"model.call","args":{"tokens":600}}'
decide '"allow"' '{"actor":"agent","kind":"receipt","args":{"permit":7,"used":{"tokens":400}}}'
policy 2000
av policy apply /srv/policy.yaml
decide '"allow"' '{"id":"private","actor":"agent","kind":"file.write","args":{"path":"customer-4711.md"}}'
av erase --subject customer-4711
# Enough Events for the store to keep a mark of State.
for _ in $(seq 1030); do echo '{"actor":"agent","kind":"file.read","args":{"path":"notes.md"}}'; done | av decide >/dev/null
decide '"allow"' '{"id":"last","actor":"agent","kind":"file.write","args":{"path":"notes.md"}}'

avreplay export --out /srv/kept/log.avbundle
avreplay verify --json
