#!/usr/bin/env bash
# fuzz.sh [SECONDS]: fuzzes each of the readers of text for that long. Needs `cargo install cargo-fuzz`.
# They are safe Rust, so no sanitizer is used, and stable Rust will do.
set -euo pipefail
cd "$(dirname "$0")/.."
seconds=${1:-600}
seeds=fuzz/corpus
mkdir -p $seeds/{reader,dumps,remarks,options,logs,run_lines}

for module in examples/rules/*.ll tests/inputs/*.ll; do
  opt-22 -S "$module" -o "$seeds/reader/$(basename "$module")"
done
mkdir -p $seeds/as_is
cp tests/broken/*.ll examples/rules/*.ll $seeds/as_is
clang-22 -g -O1 -S -emit-llvm examples/loop.c -o $seeds/reader/debug.ll
for name in all-four back-edges; do
  {
    opt-22 -O1 -print-pipeline-passes -disable-output examples/$name.ll
    opt-22 -O1 -opt-bisect-limit=-1 -print-pass-numbers -debug-pass-manager=verbose -print-changed \
      -disable-output examples/$name.ll 2>&1 | sed -n 1,150p
  } >$seeds/dumps/$name.opt
  for flag in -print-changed -print-before-all -print-after-all; do
    opt-22 -passes='loop(loop-rotate),simplifycfg' $flag -disable-output examples/$name.ll 2>$seeds/logs/$name$flag
  done
  llc-22 -print-changed examples/$name.ll -o /dev/null 2>$seeds/logs/$name.llc
  llc-22 -print-after=block-placement examples/$name.ll -o /dev/null 2>$seeds/dumps/$name.llc
done
clang-22 -g -O2 -c examples/loop.c -o /dev/null -foptimization-record-file=$seeds/remarks/loop.yaml
printf 'switch-to-lookup;no-keep-loops;bonus-inst-threshold=2\n_ZN1a1bIiEEvT_' >$seeds/options/switches
printf 'licm:2\nfunction<eager-inv>(sroa,loop-mssa(licm<allowspeculation>,licm))' >$seeds/options/passes

cat >$seeds/run_lines/both <<'END'
; RUN: opt < %s -mem2reg -simplifycfg -keep-loops=false -mattr=+cmov -S 2>&1 | FileCheck %s
; RUN: opt -passes='sroa,simplifycfg<switch-to-lookup>' -mtriple=x86_64-- \
; RUN:   -phi-node-folding-threshold 4 -data-layout="p:32:32" %s > %t
END
mkdir -p $seeds/pastes
cp tests/inputs/pastes/* $seeds/pastes

build=(--release --debug-assertions --codegen-units 16 --sanitizer none)
cargo fuzz build "${build[@]}"
cargo fuzz list | xargs -P "$(nproc)" -I {} \
  cargo fuzz run "${build[@]}" {} -- -max_total_time="$seconds" -max_len=4096 -timeout=10 \
  -verbosity=0 -print_final_stats=1
