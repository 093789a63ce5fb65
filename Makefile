.PHONY: build dist dist-check tskernel tskernel-test tskernel-faults test race lint bench cover suite test-386 mutate fuzz torture torture-short torture-sabotage

# build puts av and avreplay in bin/.
build:
	go build -o bin/ ./cmd/av ./cmd/avreplay

# dist puts the release archives and their checksums in dist/. PLATFORMS picks some, such as linux/arm64.
dist:
	scripts/dist.sh $(PLATFORMS)

# dist-check tries the archive that make dist built, go install and an import, outside the checkout.
dist-check:
	scripts/dist-check.sh

test:
	go test ./...

# tskernel builds the TypeScript kernel, with tsc --strict. It needs Node.js 20 and npm.
TS = fixtures/tskernel
tskernel: $(TS)/dist/main.js
$(TS)/dist/main.js: $(TS)/node_modules $(TS)/tsconfig.json $(shell find $(TS)/src -name '*.ts')
	cd $(TS) && node_modules/.bin/tsc

# tskernel-test holds it to the fixtures, to the Go kernel on generated Actions, and to bundles that the Go ledger writes.
tskernel-test: build tskernel
	bin/av conform --kernel "node $(TS)/dist/main.js"
	bin/av conform --kernel "node $(TS)/dist/main.js" --fuzz 20000 --seed 1
	node --test $(TS)/test/*.test.js

# tskernel-faults plants one-line faults in it, one at a time, and fails unless the fixtures catch each.
tskernel-faults: build tskernel
	node $(TS)/test/faults.js

# race runs the packages that have goroutines under the race detector.
race:
	go test -race . ./internal/ledger ./internal/api ./internal/cluster ./internal/service -skip PowerCut
	go test -race ./kernel -run Goroutines
	go test -race ./cmd/internal/webhook
	go test -race ./cmd/internal/mcpproxy -run SDK

# lint needs golangci-lint 2 and npm on the PATH. The JavaScript tools are in a hidden folder, where ./... does not look.
JS = .ci/js
%/node_modules: %/package-lock.json
	cd $* && npm ci --ignore-scripts --loglevel=error
lint: $(JS)/node_modules .ci/mcp/node_modules tskernel
	cd $(TS) && node_modules/.bin/eslint --max-warnings 0 .
	$(JS)/node_modules/.bin/eslint --config $(JS)/eslint.config.js --max-warnings 0 .
	$(JS)/node_modules/.bin/tsc --project $(JS)
	$(JS)/node_modules/.bin/tsc --project $(JS)/tsconfig.node.json
	$(JS)/node_modules/.bin/tsc --project .ci/mcp
	go vet ./... && golangci-lint run ./...
	cd bench && go vet ./... && golangci-lint run ./...

# bench prints the table of docs/performance.md and draws its chart. It takes under half an hour,
# and wants Linux, an idle machine and 40 GB of disk. SUITES picks other suites, and
# BENCHFLAGS=-short makes a trial. micromamba fetches etcd if it is not on the PATH.
ETCD = $(or $(XDG_CACHE_HOME),$(HOME)/.cache)/agentvector-bench/etcd
bench:
	@command -v etcd >/dev/null || [ -x $(ETCD)/bin/etcd ] || ! command -v micromamba >/dev/null || \
		micromamba create --yes --quiet --prefix $(ETCD) --channel conda-forge etcd
	cd bench && go test . && PATH="$$PATH:$(ETCD)/bin" go run . $(if $(BENCHFLAGS)$(SUITES),$(BENCHFLAGS) $(SUITES),-chart ../docs/performance.svg)

# fuzz runs every native fuzz target in turn, for FUZZTIME each. FUZZ picks
# targets by name, and FUZZFLAGS go to go test. Go sometimes reports the end of
# FUZZTIME as a failure, so one is tried again: a real one has been saved, and recurs.
FUZZTIME ?= 10s
FUZZ ?= .
fuzz:
	@set -e; listed=$$(go test -list '^Fuzz' ./...) || { echo "$$listed"; exit 1; }; \
	echo "$$listed" | awk -v pick='$(FUZZ)' \
		'/^Fuzz/ && $$1 ~ pick { names[n++] = $$1 } /^ok/ { for (i = 0; i < n; i++) print $$2, names[i]; n = 0 }' | \
	while read -r package target; do \
		echo "$$package $$target"; \
		run() { go test $$package -run '^$$' -fuzz "^$$target\$$" -fuzztime $(FUZZTIME) -fuzzminimizetime 10x $(FUZZFLAGS); }; \
		run || run; \
	done

# cover fails if the fixtures alone reach less than 90% of the statements in kernel and laws.
cover:
	go test ./fixtures -run '^TestCases$$' -coverpkg=./kernel,./laws/... | awk '{ print } /^ok/ && $$5 + 0 >= 90 { met = 1 } END { exit !met }'

# suite packs the Conformance Suite into bin/.
suite:
	go run ./cmd/av conform --pack bin

# test-386 runs every fixture where an int has 32 bits. It needs Linux on x86.
test-386:
	GOARCH=386 go test ./fixtures -run '^TestCases$$'

# mutate plants small faults in laws/, one at a time, and counts those that the fixtures catch.
mutate:
	fixtures/mutate.sh

# torture runs a cluster of real processes through every fault, ROUNDS times. A SEED of 0 picks one.
SEED ?= 0
ROUNDS ?= 3
torture:
	go run ./torture -seed $(SEED) -rounds $(ROUNDS)

# torture-short runs each fault once, in a little over a minute.
torture-short:
	go run ./torture -seed $(SEED) -short

# torture-sabotage fails unless the run notices nodes built without deduplication, and without the head check.
torture-sabotage:
	go run ./torture -seed $(SEED) -sabotage dedup
	go run ./torture -seed $(SEED) -sabotage head
