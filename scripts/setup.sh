#!/usr/bin/env bash
# Installs the Debian or Ubuntu packages that are missing for a purpose, and says which.
#
#   scripts/setup.sh use|test|lint|corpus      LLVM=19, 20 or 21 chooses another LLVM than 22
set -euo pipefail
llvm=${LLVM:-22}

packages=(build-essential "llvm-$llvm" "llvm-$llvm-dev" "clang-$llvm" graphviz fonts-dejavu-core)
case ${1:-} in
  use) ;;
  test)
    packages+=(python3 csmith libcsmith-dev z3 "libclang-rt-$llvm-dev")
    packages+=(chromium-headless-shell firefox-esr librsvg2-bin)
    ;;
  lint) packages+=(python3-venv shellcheck "clang-tidy-$llvm") ;;
  corpus)
    packages+=(libstb-dev nlohmann-json3-dev libxxhash-dev libtomlplusplus-dev libcli11-dev duktape-dev time)
    packages+=(libc6-dev-arm64-cross libc6-dev-riscv64-cross libnewlib-dev wasi-libc)
    ;;
  *) echo "usage: setup.sh use|test|lint|corpus" >&2 && exit 2 ;;
esac
# The page's checks need Node, which many have from elsewhere than apt.
if [[ $1 == test || $1 == lint ]] && ! command -v npm >/dev/null; then packages+=(nodejs npm); fi

fail() {
  printf '%s\n' "$@" >&2
  exit 1
}

as_root() {
  if ((EUID == 0)); then "$@"; else sudo "$@"; fi
}

apt_offers() {
  LC_ALL=C apt-cache policy "$1" | grep 'Candidate: [0-9]' >/dev/null
}

# Adding a package source is the user's decision, so this only says what would work.
explain_missing_llvm() {
  local advice=("error: your package sources do not offer LLVM $llvm."
    "Debian 12 has LLVM 22 in bookworm-security; https://apt.llvm.org has it for other releases.")
  for other in 22 21 20 19; do
    if apt_offers "llvm-$other-dev"; then
      fail "${advice[@]}" "Or use the LLVM that they do offer: make demo LLVM=$other"
    fi
  done
  fail "${advice[@]}"
}

command -v cargo >/dev/null || fail "error: cannot find cargo. Install Rust from https://rustup.rs"

if ! command -v apt-get >/dev/null; then
  echo "note: no apt here, so nothing is installed. docs/install.md lists what is needed." >&2
  exit 0
fi

missing=()
for package in "${packages[@]}"; do
  status=$(dpkg-query --show --showformat '${db:Status-Status}\n' "$package" 2>/dev/null || true)
  grep -qx installed <<<"$status" || missing+=("$package")
done
((${#missing[@]})) || exit 0

echo "Installing missing packages: ${missing[*]}"
# One package source that is out of reach should not stop the others from being used.
as_root apt-get update -qq || echo "note: apt-get update failed; trying with the lists at hand" >&2
apt_offers "llvm-$llvm-dev" || explain_missing_llvm
as_root env DEBIAN_FRONTEND=noninteractive apt-get install -qq -y --no-install-recommends "${missing[@]}"
