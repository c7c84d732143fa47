.PHONY: bench

# CORPUS is a folder of .jsonl records. BENCH_FLAGS are those of `bin/bench -help`.
# The guard is built as it is released.
bench: envoy redis ## Measure speed and memory against an empty filter; CORPUS=dir uses your payloads
	CGO_ENABLED=0 go build -ldflags="-s -w" -o bin/hushproc-static ./cmd/hushproc
	go build -C e2e -o ../bin/bench ./bench
	@HUSHPROC_BIN=bin/hushproc-static bin/bench $(if $(CORPUS),-corpus "$(CORPUS)") $(BENCH_FLAGS)
