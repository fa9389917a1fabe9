#!/usr/bin/env bash
# Compiles real C, C++ and Rust to bitcode, for parity runs and benchmarks.
#
#   scripts/corpus.sh [--second|--unseen] DIR
#   scripts/corpus.sh --portable|--portable-unseen DIR [CLANG_FLAG...]
#
#   NAME.raw.bc               what the front end emits
#   NAME.ssa.bc               after sroa
#   NAME.mid.bc               after inlining and instcombine, as the middle of -O2 sees it
#   llvm9/NAME.{raw,ssa}.bc   the C sources again, if LLVM9_BIN names the bin folder of an LLVM 9
#
# --second builds another corpus of about the same size from other libraries.
# --unseen builds one that is only for measuring: no rule may be tuned on it.
# --portable builds the C of the first two corpora for the target that the flags name.
# --portable-unseen builds other C in that way, again only for measuring.
# `scripts/setup.sh corpus` installs what all need.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)

later_stages() {
  local inline='cgscc(inline,function(sroa,early-cse,instcombine<no-verify-fixpoint>))'
  opt-22 -passes=sroa "$out/$1.raw.bc" -o "$out/$1.ssa.bc"
  opt-22 -passes="function(sroa,early-cse),$inline,globaldce" "$out/$1.raw.bc" -o "$out/$1.mid.bc"
}

# from_clang NAME c|c++ [FLAG...] < source
from_clang() {
  local name=$1 language=$2 source
  shift 2
  source=$(cat)
  local flags=(-x "$language" - -w -O2 -Xclang -disable-llvm-passes -fno-discard-value-names -c -emit-llvm "$@")
  clang-22 "${flags[@]}" "${target[@]}" -o "$out/$name.raw.bc" <<<"$source"
  later_stages "$name"
  if [[ $language == c && -n ${LLVM9_BIN:-} && ${#target[@]} == 0 ]]; then
    mkdir -p "$out/llvm9"
    "$LLVM9_BIN/clang" --sysroot=/ -isystem "/usr/include/$(cc -print-multiarch)" "${flags[@]}" \
      -o "$out/llvm9/$name.raw.bc" <<<"$source"
    "$LLVM9_BIN/opt" -sroa "$out/llvm9/$name.raw.bc" -o "$out/llvm9/$name.ssa.bc"
  fi
}

# from_rustc NAME FILE|- [FLAG...]
from_rustc() {
  local name=$1
  shift
  rustc "$@" --crate-name "$name" --crate-type lib -C opt-level=2 -C codegen-units=1 \
    -C no-prepopulate-passes --cap-lints allow --emit="llvm-bc=$out/$name.raw.bc"
  later_stages "$name"
}

# The lib.rs of a crate that cfglens depends on.
library_of() {
  cargo metadata --manifest-path "$root/Cargo.toml" --format-version 1 |
    grep -o "\"src_path\":\"[^\"]*/$1-[0-9][^/\"]*/src/lib.rs\"" | cut -d '"' -f 4
}

first_c() {
  from_clang stb_image c -DSTB_IMAGE_IMPLEMENTATION <<<'#include <stb/stb_image.h>'
  from_clang stb_truetype c -DSTB_TRUETYPE_IMPLEMENTATION -g <<<'#include <stb/stb_truetype.h>'
  from_clang stb_sprintf c -DSTB_SPRINTF_IMPLEMENTATION <<<'#include <stb/stb_sprintf.h>'
}

first_corpus() {
  first_c
  from_clang json c++ -std=c++17 <<'SOURCE'
#include <nlohmann/json.hpp>
std::string reformat(const std::string &text) { return nlohmann::json::parse(text).flatten().dump(2); }
SOURCE
  from_rustc collections - --edition 2021 <<'SOURCE'
use std::collections::{BTreeMap, HashMap};
pub fn count(text: &str) -> Vec<(String, usize)> {
    let mut counts = HashMap::new();
    for word in text.split_whitespace() {
        *counts.entry(word.to_lowercase()).or_insert(0) += 1;
    }
    let mut sorted: BTreeMap<_, _> = counts.into_iter().collect();
    sorted.remove("the");
    let mut rows: Vec<_> = sorted.into_iter().collect();
    rows.sort_by_key(|row| row.1);
    rows
}
SOURCE
}

second_c() {
  from_clang stb_vorbis c <<<'#include <stb/stb_vorbis.h>'
  from_clang stb_image_write c -DSTB_IMAGE_WRITE_IMPLEMENTATION -g <<<'#include <stb/stb_image_write.h>'
  from_clang stb_image_resize c -DSTB_IMAGE_RESIZE_IMPLEMENTATION <<<'#include <stb/stb_image_resize.h>'
  from_clang stb_ds c -DSTB_DS_IMPLEMENTATION <<<'#include <stb/stb_ds.h>'
  from_clang stb_c_lexer c -DSTB_C_LEXER_IMPLEMENTATION <<<'#include <stb/stb_c_lexer.h>'
  from_clang xxhash c -DXXH_STATIC_LINKING_ONLY -DXXH_IMPLEMENTATION <<<'#include <xxhash.h>'
}

second_corpus() {
  second_c
  from_clang toml c++ -std=c++17 <<'SOURCE'
#include <sstream>
#include <toml++/toml.h>
std::string reformat(std::string_view text) { std::ostringstream out; out << toml::parse(text); return out.str(); }
SOURCE
  from_rustc regex_lite "$(library_of regex-lite)" --edition 2021 --cfg 'feature="std"' --cfg 'feature="string"'
  from_rustc rustc_demangle "$(library_of rustc-demangle)" -g
}

unseen_corpus() {
  from_clang stb c -DSTB_DEFINE <<<'#include <stb/stb.h>'
  from_clang stb_dxt c -DSTB_DXT_IMPLEMENTATION -include string.h -g <<<'#include <stb/stb_dxt.h>'
  from_clang cli11 c++ -std=c++17 <<'SOURCE'
#include <CLI/CLI.hpp>
int parse(int argc, char **argv, int &n) { CLI::App app; app.add_option("-n", n); CLI11_PARSE(app, argc, argv); return 0; }
SOURCE
  local crate
  for crate in memchr textwrap fixedbitset; do
    from_rustc "$crate" "$(library_of "$crate")" --edition 2021 --cfg 'feature="std"' --cfg 'feature="alloc"'
  done
}

# Offers the libraries' headers without the host's C library, which lies beside them.
link_headers() {
  mkdir -p "$out/include"
  ln -sf /usr/include/stb /usr/include/xxhash.h /usr/share/duktape/* "$out/include"
  # Debian's wasi-libc lacks this one.
  echo 'typedef long jmp_buf[8]; int setjmp(jmp_buf); _Noreturn void longjmp(jmp_buf, int);' >"$out/include/setjmp.h"
  target+=(-idirafter "$out/include")
}

portable_corpus() {
  link_headers
  first_c
  second_c
}

portable-unseen_corpus() {
  link_headers
  from_clang duktape c <<<'#include <duktape.c>'
  local name
  for name in dxt herringbone_wang_tile hexwave perlin rect_pack; do
    from_clang "stb_$name" c "-DSTB_${name^^}_IMPLEMENTATION" -include string.h <<<"#include <stb/stb_$name.h>"
  done
}

corpus=first_corpus
if [[ ${1:-} =~ ^--(second|unseen|portable|portable-unseen)$ ]]; then
  corpus=${1#--}_corpus
  shift
fi
out=${1:?usage: corpus.sh [--second|--unseen|--portable|--portable-unseen] DIR [CLANG_FLAG...]}
target=("${@:2}")
mkdir -p "$out"
"$corpus"
