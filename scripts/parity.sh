#!/usr/bin/env bash
# Prints the table of docs/parity.md: agreement with the real opt.
#
#   scripts/parity.sh [FOLDER]
#
# FOLDER adds a row for LLVM's own tests, such as llvm/test/Transforms/SimplifyCFG.
#
#   LLVM9_BIN   the bin folder of an LLVM 9 with clang and opt, for the llvm9 rows
#   CORPORA     the folder in which the corpora are built and kept (target)
#   CFGLENS     the binary to measure (a release build of this checkout)
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
corpora=${CORPORA:-$root/target}

if [[ -z ${CFGLENS:-} ]]; then
  cargo build --release --manifest-path "$root/Cargo.toml"
  CFGLENS=${CARGO_TARGET_DIR:-$root/target}/release/cfglens
fi

# row TITLE ARGUMENT...
row() {
  local title=$1 totals
  shift
  # Status 3 only says that some function differs.
  totals=$("$CFGLENS" compare --quiet "$@") || (($? == 3)) || totals+=" (some modules failed)"
  sed -E "s/^([0-9]+) changed functions?: same graph (.*), same IR (.*)/| $title | \1 | \2 | \3 |/" <<<"$totals"
}

# rows NAME [FLAG of corpus.sh]
rows() {
  local name=$1 folder=$corpora/$1
  shift
  if [[ ! -d $folder || (-n ${LLVM9_BIN:-} && ! -d $folder/llvm9) ]]; then
    "$root/scripts/corpus.sh" "$@" "$folder"
  fi
  local range='switch-range-to-icmp'
  local common="$range;switch-to-arithmetic;hoist-common-insts;sink-common-insts"
  local last="$range;switch-to-arithmetic;hoist-loads-stores-with-cond-faulting;speculate-unpredictables"
  row "$name, \`llvm22\`" "$folder"
  row "$name, options of runs 2 to 5" "$folder" --options "$range"
  row "$name, options of run 6" "$folder" --options "$common"
  row "$name, options of run 7" "$folder" --options "$common;forward-switch-cond;switch-to-lookup;no-keep-loops"
  row "$name, options of run 8" "$folder" --options "$last"
  if [[ -n ${LLVM9_BIN:-} ]]; then
    row "$name made by LLVM 9, \`llvm9\`" "$folder/llvm9" --profile llvm9 --opt "$LLVM9_BIN/opt"
  fi
}

echo '| Input | Functions that change | Same graph | Same IR |'
echo '|---|--:|--:|--:|'
rows corpus
rows corpus2 --second
rows unseen --unseen
if (($#)); then
  row "LLVM's tests, \`--respect-optnone\`" "$1" --respect-optnone
fi
[[ -n ${LLVM9_BIN:-} ]] || echo "note: set LLVM9_BIN for the llvm9 rows" >&2
