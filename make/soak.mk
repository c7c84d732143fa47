.PHONY: soak

SOAK_TIME ?= 10m
SOAK_SEED ?= 1

soak: build envoy redis ## Send traffic through repeated faults for SOAK_TIME, in the order that SOAK_SEED gives
	HUSHPROC_BIN=$(CURDIR)/bin/hushproc go test -C e2e ./soak -count=1 -v -timeout=0 -soak.time=$(SOAK_TIME) -soak.seed=$(SOAK_SEED)
