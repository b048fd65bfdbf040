# Tools are installed under .tools/, named by version, and stay out of go.mod.
TOOLS := $(CURDIR)/.tools
GOLANGCI_LINT := $(TOOLS)/golangci-lint/v2.15.0/golangci-lint
ACTIONLINT := $(TOOLS)/actionlint/v1.7.12/actionlint
PYTHON_TOOLS := $(TOOLS)/python
SDKS := $(TOOLS)/sdks

PYTHON_FILES = $(shell git ls-files --cached --others --exclude-standard '*.py')
ON_THE_SDKS := examples/agents/% services/sdks/% services/planted/testdata/agent/%
HOSTS ?= $(TOOLS)/hosts
PROMPTFOO ?= promptfoo
BENCH_FLAGS ?=
SIMULATIONS ?= 1000
FUZZ_TIME ?= 10s
DIST ?= dist
VERSION ?= $(shell git describe --tags --match 'v[0-9]*' --always --dirty 2>/dev/null || echo unknown)
PLATFORMS ?= linux/amd64 linux/arm64 darwin/amd64 darwin/arm64 windows/amd64 windows/arm64

.PHONY: help build dist prepare compile test simulate fuzz race lint lint-go lint-python lint-workflows actionlint-path format sdks services hosts bench-hosts bench-hosts-peers check bench bench-peers

help: ## List the tasks
	@awk -F ':.*## ' '/^[a-z-]+:.*## / { printf "  %-19s%s\n", $$1, $$2 }' $(MAKEFILE_LIST)

build: ## Build bin/skilldrill
	CGO_ENABLED=0 go build -o bin/skilldrill ./cmd/skilldrill

dist: ## Build an archive for each of PLATFORMS, and their checksums, in dist/
	.ci/dist '$(DIST)' '$(VERSION)' $(PLATFORMS)

prepare: compile $(SDKS)/installed $(PYTHON_TOOLS)/installed $(ACTIONLINT) $(GOLANGCI_LINT) ## Compile every package, and install the tools

compile:
	go build ./...

test: ## Run the specs; the long simulations and those that need a real service skip
	go test ./...

simulate: ## Play the statistics of the gate, lift and improve SIMULATIONS times, or each spec's least number
	SKILLDRILL_TEST_SIMULATIONS='$(SIMULATIONS)' go test ./harness ./harness/gate ./harness/lift ./harness/advice/improve \
		-timeout 60m -v -ginkgo.v -ginkgo.no-color -ginkgo.fail-on-empty -ginkgo.label-filter=simulation

fuzz: ## Fuzz each reader for FUZZ_TIME; test runs only the seeds
	@git grep --untracked -o '^func Fuzz[A-Za-z]*' -- '*_test.go' | sed 's/:func / /' | while read -r file target; do \
		echo "$$target"; \
		go test "./$$(dirname "$$file")" -run '^$$' -fuzz "^$$target$$" -fuzztime '$(FUZZ_TIME)' -fuzzminimizetime 10x -parallel 1 || exit; \
	done

# Specs start their own binary as a helper, and each would linger for a second. Only the detector needs cgo,
# so the programs that specs build are left as they are for `make test`.
race: ## Run the specs under the race detector
	GORACE=atexit_sleep_ms=0 CGO_ENABLED=1 \
		go test -race -vet=off -timeout 20m -exec 'env CGO_ENABLED=$(shell go env CGO_ENABLED)' ./...

lint: lint-go lint-python lint-workflows ## Run every linter

lint-go: $(GOLANGCI_LINT) ## Run go vet and golangci-lint, which holds the direction of imports
	go vet ./...
	$(GOLANGCI_LINT) run ./...

lint-python: $(PYTHON_TOOLS)/installed $(SDKS)/installed ## Run ruff and mypy
	$(PYTHON_TOOLS)/bin/ruff check --no-cache --extend-select B,I,SIM,UP $(PYTHON_FILES)
	$(PYTHON_TOOLS)/bin/ruff format --no-cache --diff $(PYTHON_FILES)
	$(PYTHON_TOOLS)/bin/mypy --strict --cache-dir $(PYTHON_TOOLS)/mypy-cache $(filter-out $(ON_THE_SDKS),$(PYTHON_FILES))
	$(PYTHON_TOOLS)/bin/mypy --strict --cache-dir $(SDKS)/mypy-cache --python-executable $(SDKS)/bin/python $(filter $(ON_THE_SDKS),$(PYTHON_FILES))

lint-workflows: $(ACTIONLINT) ## Run actionlint
	$(ACTIONLINT)

actionlint-path: $(ACTIONLINT)
	@echo $(ACTIONLINT)

format: $(GOLANGCI_LINT) ## Format the Go code
	$(GOLANGCI_LINT) fmt ./...

sdks: $(SDKS)/installed ## Run examples/agents on the real SDKs, and drill the planted bugs, with no network (needs Linux and python3)
	go list -deps -test ./services/sdks ./services/planted ./cmd/skilldrill >/dev/null
	SKILLDRILL_TEST_SDKS='$(SDKS)' SKILLDRILL_TEST_NO_SKIPS=1 .ci/offline \
		go test ./services/sdks ./services/planted -p 1 -count=1 -timeout 20m -v \
		-ginkgo.no-color -ginkgo.fail-on-empty -ginkgo.label-filter '!docker'

services: $(SDKS)/installed $(ACTIONLINT) ## Install and start the real services, and run their specs (needs micromamba, python3 and npm)
	.ci/services/run

# Listing the packages fetches their modules, which cannot be done inside the namespace.
hosts: ## Install the five agent hosts, and run their specs with no network (needs Linux and micromamba)
	.ci/hosts '$(HOSTS)'
	go list -deps -test ./services/hosts ./cmd/skilldrill >/dev/null
	SKILLDRILL_TEST_HOSTS='$(HOSTS)' SKILLDRILL_TEST_NO_SKIPS=1 .ci/offline \
		go test ./services/hosts -count=1 -timeout 20m -v -ginkgo.no-color -ginkgo.fail-on-empty $(HOSTS_FLAGS)

bench-hosts: ## Compare the CPU of a host's routing trial with that of the bare host
	SKILLDRILL_TEST_HOST_TRIALS=10 $(MAKE) hosts HOSTS_FLAGS='-ginkgo.v -ginkgo.label-filter=cost'

bench-hosts-peers: ## Compare the CPU of agent cases on Claude Code with that of promptfoo, from PATH or PROMPTFOO
	promptfoo=$$(command -v '$(PROMPTFOO)') && SKILLDRILL_TEST_PROMPTFOO=$$(realpath "$$promptfoo") \
		$(MAKE) hosts HOSTS_FLAGS='-ginkgo.v -ginkgo.label-filter=peer-cost'

check: ## Run all that CI runs
	.ci/run

bench: build ## Measure speed and memory against their targets; BENCH_FLAGS=-h lists the options
	go build -o bin/bench ./bench
	bin/bench $(BENCH_FLAGS)
	go run ./bench/caching

# promptfoo posts to its vendor even with telemetry off, so it gets a network with nothing but loopback.
bench-peers: build ## The same beside promptfoo, from PATH or PROMPTFOO (needs Linux)
	go build -o bin/bench ./bench
	.ci/offline bin/bench -promptfoo '$(PROMPTFOO)' $(BENCH_FLAGS)

$(TOOLS)/golangci-lint/%/golangci-lint:
	GOBIN=$(@D) go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@$*

$(TOOLS)/actionlint/%/actionlint:
	GOBIN=$(@D) go install github.com/rhysd/actionlint/cmd/actionlint@$*

$(PYTHON_TOOLS)/installed: .ci/lint-requirements.txt .ci/model/requirements.txt
	python3 -m venv --clear $(@D)
	$(@D)/bin/pip install --quiet --disable-pip-version-check --requirement $<
	touch $@

$(SDKS)/installed: services/sdks/requirements.txt examples/agents/requirements.txt
	python3 -m venv --clear $(@D)
	$(@D)/bin/pip install --quiet --disable-pip-version-check --requirement $<
	touch $@
