#!/usr/bin/env bash
# Gets the peers' packages and runs the benchmarks. Arguments go to the program in this folder: see -help.
set -euo pipefail
cd "$(dirname "$0")/../.."

peers=${XDG_CACHE_HOME:-$HOME/.cache}/vernier/peers
mkdir -p "$peers"
cp server/bench/peers/*.mjs "$peers"
if ! cmp -s server/bench/peers/package.json "$peers/installed.json"; then
  cp server/bench/peers/package.json "$peers"
  npm install --silent --prefix "$peers" --ignore-scripts --no-package-lock --no-audit --no-fund
  cp server/bench/peers/package.json "$peers/installed.json"
fi
settings=$(deploy/setup.sh env) && eval "$settings"
exec go run ./server/bench -peer "$peers/peer.mjs" "$@"
