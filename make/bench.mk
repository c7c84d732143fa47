.PHONY: bench

# CORPUS is a folder of .jsonl records. BENCH_FLAGS are those of `bin/bench -help`.
bench: build envoy redis ## Measure speed and memory against an empty filter; CORPUS=dir uses your payloads
	go build -C e2e -o ../bin/bench ./bench
	@HUSHPROC_BIN=bin/hushproc bin/bench $(if $(CORPUS),-corpus "$(CORPUS)") $(BENCH_FLAGS)
