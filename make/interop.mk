.PHONY: interop

interop: build envoy ## Test with the official TypeScript, Python and Go SDKs and the conformance suite
	e2e/interop/install.sh
	cd e2e/interop/typescript && $(TOOLS)/node/bin/node node_modules/.bin/tsc
	cd e2e && go test -tags interop -count=1 ./interop
