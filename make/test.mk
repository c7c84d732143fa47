# RACE=1 puts the tests, and the binary that they run, under the race detector.
RACE_FLAG := $(if $(RACE),-race)
TESTED_BINARY := $(CURDIR)/bin/hushproc$(if $(RACE),-race)
ENVOY_VERSIONS := 1.36 1.39 1.40

# Every module with code. tools/ only pins the linters.
MODULES := . $(patsubst %/go.mod,%,$(wildcard e2e/go.mod e2e/*/go.mod))
LINTER := $(TOOLS)/bin/golangci-lint

.PHONY: test test-unit test-race test-e2e test-envoys tested-binary lint lint-go lint-python vet

test: test-unit test-e2e ## Run the unit and end-to-end tests; RACE=1 adds the race detector

test-unit: redis chromium
	go test $(RACE_FLAG) ./...

# With RACE=1, all of the tests take about three times as long.
test-race: redis ## Run the tests of the concurrent packages under the race detector
	go test -race ./extproc ./cmd/hushproc $(addprefix ./internal/,approval audit console cores guard inspect reveal store telemetry transport vault)

# The test cache cannot see the binary or Envoy change, hence -count=1.
test-e2e: tested-binary envoy redis chromium
	HUSHPROC_BIN=$(TESTED_BINARY) go test -C e2e $(RACE_FLAG) -count=1 ./...

tested-binary:
	go build $(RACE_FLAG) -o $(TESTED_BINARY) ./cmd/hushproc

test-envoys: ## Run the end-to-end tests on each pinned Envoy
	@for version in $(ENVOY_VERSIONS); do $(MAKE) test-e2e ENVOY_VERSION=$$version || exit; done

lint: lint-go lint-python ## Run the linters on all Go and Python

lint-go: $(LINTER) ## Run golangci-lint on every module, tests included
	@for module in $(MODULES); do \
		echo "golangci-lint $$module"; \
		(cd $$module && $(LINTER) run --allow-serial-runners ./...) || exit; \
	done

lint-python: ## Run ruff on all Python, and mypy on all but its tests
	@scripts/lint-python.sh

vet: ## Run go vet on the product and its tests
	go vet ./...
	go vet -C e2e -tags interop,keycloak ./...

$(LINTER): tools/go.mod
	go build -C tools -ldflags=-w -o $@ github.com/golangci/golangci-lint/v2/cmd/golangci-lint
