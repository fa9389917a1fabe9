#!/usr/bin/env bash
# as_is.sh MODULE...: `--as-is` must find no fault in a valid module, and the graph that LLVM finds.
set -euo pipefail
cfglens=${CFGLENS:-$(dirname "$0")/../target/debug/cfglens}
shapes() { "$cfglens" info "$@" 2>/dev/null | grep -v '^  loop headers'; }
functions=0 differing=0
for module in "$@"; do
  loaded=$(shapes "$module") || continue
  functions=$((functions + $(grep -vc '^ ' <<<"$loaded")))
  diff <(echo "$loaded") <(shapes --as-is "$module") || { echo "in $module"; differing=$((differing + 1)); }
done
echo "$functions functions; $differing modules with a mark or another graph"
[ $differing = 0 ]
