#!/usr/bin/env bash
# Regenerates all that follows from the rules' files and fixtures. Read the diff afterwards.
set -euo pipefail
cd "$(dirname "$0")/.."

# A new file is declared in its family's module, with the rules in it.
for file in src/rules/*/*.rs; do
  module=$(basename "$file" .rs) family=$(dirname "$file")/mod.rs
  if [[ $module != mod ]] && ! grep -q "mod $module;" "$family"; then
    names=$(sed -n 's/^impl Rule for \([[:alnum:]]*\).*/\1/p' "$file" | paste -s -d , -)
    awk -v module="$module" -v names="$names" '
      /^mod / && !declared++ { print "mod " module ";" }
      /^pub use / && names && !exported++ { print "pub use " module "::{" names "};" }
      { print }' "$family" >"$family.new"
    mv "$family.new" "$family"
  fi
done

{
  echo "// Made by \`make rules\` from the names of the fixtures."
  echo 'a_test_for_each! {'
  basename -a examples/rules/*.ll | cut -d . -f 1 | tr - _ | LC_ALL=C sort -u | sed 's/^/    /'
  echo '}'
} >tests/suite/rules/list.rs

cargo fmt
reference=$(cargo run --quiet -- rules --markdown)
printf '%s\n' "$reference" >docs/rules.md
INSTA_UPDATE=always cargo test --test suite rules::
