.PHONY: eval eval-speed test-eval

# PRESIDIO is a Python that has Presidio; leave it empty to go without.
PRESIDIO ?= $(TOOLS)/presidio/bin/python
NEEDS_CORPUS = $(if $(CORPUS),,$(error Name the corpus folder: make $@ CORPUS=dir. docs/detection.md describes it))

eval: test-eval ## Print precision and recall beside Presidio and gitleaks; needs CORPUS=dir
	$(NEEDS_CORPUS)
	@$(if $(filter $(TOOLS)/%,$(PRESIDIO)),e2e/eval/install.sh)
	@go run -C e2e/eval . -corpus "$(abspath $(CORPUS))" -presidio "$(PRESIDIO)" $(EVAL_FLAGS)

eval-speed: ## Time the detectors and the guard beside json.Valid and gitleaks; needs CORPUS=dir
	$(NEEDS_CORPUS)
	@go test -C e2e/eval -run '^$$' -bench '$(or $(BENCH),.)' -cpu 1 -args -corpus "$(abspath $(CORPUS))"

# Not part of `make test`: gitleaks takes minutes to compile.
test-eval:
	@go test -C e2e/eval ./...
