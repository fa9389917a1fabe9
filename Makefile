# `make demo` and `make test` first install the Debian or Ubuntu packages that are missing.
# `make demo LLVM=19` builds with another LLVM. The tests expect 22.
LLVM ?= 22
export LLVM
FEATURES = --no-default-features --features llvm$(LLVM)
LINTERS = target/linters
CPP_SOURCES = examples/plugin/SplitReturns.cpp tests/suite/generated/harness.cpp scripts/targets/features.cpp

.PHONY: demo install test page-tests lint parity rules tables pictures

demo:
	@scripts/setup.sh use
	cargo run $(FEATURES) -- draw examples/all-four.ll --profile basic --with-opt -T dot,svg,png

install:
	@scripts/setup.sh use
	cargo install --locked --path . $(FEATURES)

test:
	@scripts/setup.sh test
	cargo test
	$(MAKE) -j2 page-tests lint

# They leave a core idle at times, which the linters can use.
page-tests: web/node_modules
	npm test --prefix web

lint: $(LINTERS)/bin/ruff web/node_modules
	@scripts/setup.sh lint
	cargo fmt --check
	cargo clippy --all-targets -- -D warnings
	clang-tidy-$(LLVM) --quiet --checks='bugprone-*' --warnings-as-errors='*' $(CPP_SOURCES) \
	  -- -std=c++17 -Wall -Wextra -isystem "$$(llvm-config-$(LLVM) --includedir)"
	shellcheck .ci/run scripts/*.sh
	$(LINTERS)/bin/ruff check scripts
	$(LINTERS)/bin/ruff format --check scripts
	$(LINTERS)/bin/mypy --strict --cache-dir target/mypy scripts
	npm run lint --prefix web

web/node_modules: web/package-lock.json
	npm ci --prefix web --no-audit --no-fund
	@touch $@

$(LINTERS)/bin/ruff:
	@scripts/setup.sh lint
	python3 -m venv $(LINTERS)
	$(LINTERS)/bin/pip install --quiet ruff==0.17.8 mypy==2.5.0

parity:
	@scripts/setup.sh corpus
	scripts/parity.sh $(LLVM_TESTS)

rules:
	scripts/rules.sh

tables:
	@scripts/setup.sh test
	scripts/targets/measure.py

pictures:
	cargo run -- draw examples/all-four.ll --profile basic -T png -o target/pictures
	cp target/pictures/find.pair.png docs/images/before-after.png
	for example in unreachable-blocks empty-returns back-edges block-merging; do \
	  cargo run -- draw examples/$$example.ll --profile basic -T svg -o target/pictures; done
	cargo run -- draw examples/three-returns.c --prepare sroa -T svg -o target/pictures
	for name in answer clamp scan load sign; do cp target/pictures/$$name.pair.svg docs/images/$$name.svg; done
	cargo run -- draw examples/structure.ll -f nest --show frontiers,dominators --names-only --only-picture before \
	  -o - >docs/images/dominators.svg
