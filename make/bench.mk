.PHONY: bench bench-programs profile

# Released builds are optimised by this profile. It is not named default.pgo, so that tests share one build of each package.
PROFILE := cmd/hushproc/release.pgo

# CORPUS is a folder of .jsonl records. BENCH_FLAGS are those of `bin/bench -help`.
bench: bench-programs ## Measure speed and memory against an empty filter; CORPUS=dir uses your payloads
	@HUSHPROC_BIN=bin/hushproc-static bin/bench $(if $(CORPUS),-corpus "$(CORPUS)") $(BENCH_FLAGS)

# The guard is built as it is released.
bench-programs: envoy redis
	CGO_ENABLED=0 go build -trimpath -pgo=$(PROFILE) -ldflags="-s -w" -o bin/hushproc-static ./cmd/hushproc
	go build -C e2e -o ../bin/bench ./bench

profile: bench-programs ## Renew the profile by which released builds are optimised
	@for row in JSON.2.KB/32 Text.block.200.KB/1 Prose.20.KB/1 CSV.200.KB/1 \
		Dense.200.KB..seen.before/1 Dense.200.KB..every.value.new/1; do \
		HUSHPROC_BIN=bin/hushproc-static bin/bench -span 1s -only "speed/$$row" -profile "bin/$${row%/*}.pprof" || exit; \
	done
	HUSHPROC_BIN=bin/hushproc-static bin/bench -span 1s -only "worst/A diff" -profile bin/Diff.pprof
	go tool pprof -proto -output $(PROFILE) bin/*.pprof
