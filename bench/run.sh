#!/usr/bin/env bash
# Gives the sync and API benchmarks a PostgreSQL of their own, with stock settings, and a Node that the peers can run
# on. The keeper's starts its own servers, and needs a mock contract. The deck's needs the verifier.
set -euo pipefail
cd "$(dirname "$0")/.."
[[ " $* " != *" keeper "* && " $* " != *" deck "* ]] || node scripts/forge.mjs build >&2
[[ " $* " == *" sync "* || " $* " == *" api "* ]] || exec node --import jiti/register bench/main.ts "$@"

. scripts/servers.sh
scratch=$(mktemp -d)
trap 'stop_servers; rm -rf "$scratch"' EXIT

if [ -z "${BENCH_NODE:-}" ] && [ "$(node -p 'parseInt(process.versions.node)')" -lt 22 ]; then
  export BENCH_NODE=$PWD/.cache/bench/node/bin/node
  if [ ! -x "$BENCH_NODE" ]; then
    command -v micromamba >/dev/null || { echo 'The peers need Node 22 or later. Use one, or install micromamba.' >&2; exit 2; }
    micromamba create -q -y -p "$PWD/.cache/bench/node" --override-channels -c conda-forge nodejs=24 >&2
  fi
fi

start_servers "$scratch" >&2
BENCH_DATABASE_URL=$SERVER_DATABASE_URL node --import jiti/register bench/main.ts "$@"
