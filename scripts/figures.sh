#!/usr/bin/env bash
# figures.sh [MODULE...]: qpdf, pdfLaTeX and Mermaid must accept the pair of every function.
# On Debian: apt install qpdf texlive-pictures chromium; npm install -g @mermaid-js/mermaid-cli
set -euo pipefail
root=$(realpath "$(dirname "$0")/..")
cfglens=${CFGLENS:-$root/target/debug/cfglens}
[ $# -gt 0 ] || set -- "$root/examples/all-four.ll" "$root/tests/inputs/awkward-names.ll"
out=$(mktemp -d)
trap 'rm -rf "$out"' EXIT
for module in "$@"; do
  "$cfglens" draw "$module" --only-picture pair -T pdf,tikz,mermaid -o "$out" >/dev/null
done
cd "$out"

failures=0
check() { "$@" >log 2>&1 || { echo "failed: $*"; tail -5 log; failures=$((failures + 1)); }; }
latex() { pdflatex -interaction=nonstopmode -halt-on-error -jobname result "$1" && grep -q '(1 page' result.log; }
for file in *.pair.pdf; do check qpdf --check "$file"; done
for file in *.pair.tex; do
  check latex "$file"
  check latex "\\documentclass{article}\\usepackage{tikz}\\begin{document}\\noindent\\resizebox{!}{9cm}{\\input{$file}}\\end{document}"
done

# One browser draws them all. Chromium has no sandbox for root.
for file in *.pair.mmd; do printf '%s\n' '```mermaid' "$(<"$file")" '```'; done >all.md
sandbox=$([ "$(id -u)" != 0 ] || echo ', "--no-sandbox"')
echo "{\"executablePath\": \"$(command -v chromium)\", \"args\": [\"--disable-background-networking\"$sandbox]}" >browser.json
check mmdc --quiet -p browser.json -i all.md -o drawn.md
check test -z "$(grep -l 'Maximum text size' drawn-*.svg)"

pairs=(*.pair.pdf)
echo "${#pairs[@]} pairs; $failures failures"
[ $failures = 0 ]
