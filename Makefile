# `make help` lists the targets. Each topic adds its own in make/*.mk.
.DEFAULT_GOAL := build
.DELETE_ON_ERROR:

TOOLS := $(CURDIR)/.tools
export PATH := $(TOOLS)/bin:$(PATH)

# ENVOY_VERSION picks a pinned Envoy (1.36, 1.39 or 1.40). Without it: $ENVOY, the one on PATH, or 1.40.
export ENVOY_VERSION

.PHONY: build help envoy redis chromium clean

build: ## Build bin/hushproc
	go build -o bin/hushproc ./cmd/hushproc

help: ## List the targets
	@awk -F ':.*## ' '/^[a-z-]+:.*## / { printf "%-14s %s\n", $$1, $$2 }' $(MAKEFILE_LIST)

envoy: ## Install Envoy, if it is missing
	@scripts/envoy.sh >/dev/null

redis: ## Install redis-server, if it is missing
	@scripts/install.sh redis-server

chromium: ## Install Chromium, if it is missing
	@scripts/install.sh chromium

clean: ## Remove what was built; installed tools stay in .tools
	rm -rf bin dist out

include $(sort $(wildcard make/*.mk))
