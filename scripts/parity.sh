#!/usr/bin/env bash
# Prints the table of docs/parity.md: agreement with the real opt. Then the figures of docs/structure.md.
#
#   scripts/parity.sh [FOLDER|--targets]
#
# FOLDER adds a row for LLVM's own tests, such as llvm/test/Transforms/SimplifyCFG.
# --targets prints only the rows for other targets than plain x86-64.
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

range='switch-range-to-icmp'
run6="$range;switch-to-arithmetic;hoist-common-insts;sink-common-insts"
run7="$run6;forward-switch-cond;switch-to-lookup;no-keep-loops"
run8="$range;switch-to-arithmetic;hoist-loads-stores-with-cond-faulting;speculate-unpredictables"

# row TITLE ARGUMENT...
row() {
  local title=$1 totals
  shift
  # Status 3 only says that some function differs.
  totals=$("$CFGLENS" compare --quiet "$@") || (($? == 3)) || totals+=" (some modules failed)"
  sed -E "s/^([0-9]+) changed functions?: same graph (.*), same IR (.*), same text (.*)/| $title | \1 | \2 | \3 | \4 |/" <<<"$totals"
}

# rows NAME [FLAG of corpus.sh]
rows() {
  local name=$1 folder=$corpora/$1
  shift
  if [[ ! -d $folder || (-n ${LLVM9_BIN:-} && ! -d $folder/llvm9) ]]; then
    "$root/scripts/corpus.sh" "$@" "$folder"
  fi
  row "$name, \`llvm22\`" "$folder"
  row "$name, options of runs 2 to 5" "$folder" --options "$range"
  row "$name, options of run 6" "$folder" --options "$run6"
  row "$name, options of run 7" "$folder" --options "$run7"
  row "$name, options of run 8" "$folder" --options "$run8"
  if [[ -n ${LLVM9_BIN:-} ]]; then
    row "$name made by LLVM 9, \`llvm9\`" "$folder/llvm9" --profile llvm9 --opt "$LLVM9_BIN/opt"
  fi
}

# Cases that compilers rarely emit: real modules with random changes, and the tests' random graphs.
odd_rows() {
  local module seed name
  if [[ ! -d $corpora/mutants ]]; then
    mkdir "$corpora/mutants"
    for module in "$corpora"/corpus{,2}/*.{ssa,mid}.bc; do
      "$root/scripts/mutate.py" "$module" --seed 100 >"$corpora/mutants/$(basename "$module" .bc).ll"
    done
  fi
  if [[ ! -d $corpora/generated ]]; then
    mkdir "$corpora/generated"
    for seed in {100..119}; do
      (cd "$root" && CFGLENS_SEEDS=$seed..$((seed + 1)) cargo test --quiet --test suite random_graphs >&2)
      cp "${CARGO_TARGET_DIR:-$root/target}/tmp/generated.ll" "$corpora/generated/$seed.ll"
    done
  fi
  for name in mutants generated; do
    row "$name, \`llvm22\`" "$corpora/$name"
    row "$name, options of run 7" "$corpora/$name" --options "$run7"
  done
}

# target NAME HEADERS CLANG_FLAG...: HEADERS is the folder of its C library, in /usr
target() {
  local name=$1 headers=(-nostdlibinc -isystem "/usr/$2") corpus folder
  shift 2
  for corpus in portable portable-unseen; do
    folder=$corpora/$corpus/$name
    [[ -d $folder ]] || "$root/scripts/corpus.sh" "--$corpus" "$folder" "${headers[@]}" "$@"
    row "$corpus for $name, options of run 7" "$folder" --options "$run7"
  done
}

targets() {
  target x86-64-v4 include --target=x86_64-linux-gnu -march=x86-64-v4 -isystem /usr/include/x86_64-linux-gnu
  target aarch64-linux aarch64-linux-gnu/include --target=aarch64-linux-gnu
  # Apple's headers are not free. Newlib's stand in, so the sources must not see Apple's macros.
  target aarch64-apple include/newlib --target=arm64-apple-macos14 -U__APPLE__ -U__MACH__
  target cortex-m0 include/newlib --target=thumbv6m-none-eabi -mcpu=cortex-m0
  target cortex-m3 include/newlib --target=thumbv7m-none-eabi -mcpu=cortex-m3 -Oz
  target cortex-m4 include/newlib --target=thumbv7em-none-eabi -mcpu=cortex-m4 -mfloat-abi=soft
  target cortex-m7 include/newlib --target=thumbv7em-none-eabihf -mcpu=cortex-m7
  target cortex-m33 include/newlib --target=thumbv8m.main-none-eabihf -mcpu=cortex-m33
  target wasm32 include/wasm32-wasi --target=wasm32-wasip1
  target riscv64 riscv64-linux-gnu/include --target=riscv64-linux-gnu -march=rv64gc
}

echo '| Input | Functions that change | Same graph | Same IR | Same text |'
echo '|---|--:|--:|--:|--:|'
if [[ ${1:-} == --targets ]]; then
  targets
  exit
fi
rows corpus
rows corpus2 --second
rows unseen --unseen
odd_rows
if (($#)); then
  row "LLVM's tests, \`--respect-optnone\`" "$1" --respect-optnone
fi
targets
echo
"$root/scripts/structure.py" "$CFGLENS" "$corpora/corpus"
[[ -n ${LLVM9_BIN:-} ]] || echo "note: set LLVM9_BIN for the llvm9 rows" >&2
