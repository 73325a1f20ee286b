VERSION ?= $(shell git describe --tags --always --dirty 2>/dev/null || echo dev)
COMMIT ?= $(shell git rev-parse --short HEAD 2>/dev/null || echo unknown)
LDFLAGS = -X main.version=$(VERSION) -X main.commit=$(COMMIT)
TESTS ?= ./...
JOBS ?= 1000
CALLERS ?= 40
FUZZTIME ?= 20s
ROUNDS ?= 10
# The packages whose tests start no browser.
FAST = ./measure/... ./client/api ./client/bundle ./client/tail ./client/ledger/... ./client/explore/plan \
  ./client/internal/flagset ./client/internal/prose ./client/internal/ratchet \
  ./server/check/site ./server/egress ./server/memory ./server/scene ./server/upload ./client

# The long end-to-end tests, which test-long runs and test leaves out.
LONG = ^Test(Cases|Explore.*|PipelinesGateAnApplication|TheBoardPassesVerniersOwnChecks|ATimeoutNamesWhatItWaitedFor)$$

# Worked out in the recipe, because set-up may only just have installed FFmpeg.
WITH_FFMPEG = settings=$$(deploy/setup.sh env) && eval "$$settings" &&

.PHONY: build programs dist demo test test-long test-fast test-race test-timed compat test-oracle test-container test-dist soak fuzz bench lint validate-deploy setup env go-env clean

# A machine that cannot get the browser can still build.
build: programs
	@deploy/setup.sh browser fonts || echo "vernierd is built, but needs that browser to run." >&2

programs:
	@deploy/setup.sh compiler ffmpeg
	@echo "building bin/vernierd and bin/vernier"
	@$(WITH_FFMPEG) CGO_ENABLED=1 go build -ldflags '$(LDFLAGS)' -o bin/vernierd ./server/cmd/vernierd
	@CGO_ENABLED=0 go build -ldflags '$(LDFLAGS)' -o bin/vernier ./client/cmd/vernier

dist: programs
	@deploy/setup.sh dist
	@deploy/dist.sh '$(VERSION)'

demo: setup build
	@deploy/demo.sh

# Two packages at a time: each runs browsers of its own.
test:
	@deploy/setup.sh compiler ffmpeg browser fonts test-tools
	@$(WITH_FFMPEG) go test -p 2 -skip '$(LONG)' $(TESTFLAGS) $(TESTS)

test-long:
	@deploy/setup.sh compiler ffmpeg browser fonts test-tools
	@$(WITH_FFMPEG) go test -p 2 -run '$(LONG)' $(TESTFLAGS) $(TESTS)

test-fast:
	@deploy/setup.sh compiler ffmpeg test-tools
	@$(WITH_FFMPEG) go test $(TESTFLAGS) $(FAST)

test-race:
	@deploy/setup.sh compiler ffmpeg browser fonts test-tools
	@$(WITH_FFMPEG) go test -race -p 2 $(TESTFLAGS) ./server/browser ./server/page ./server/job ./client/ledger/...

# Nothing else may run beside it: a busy machine leaves the timed rules unproven, which fails.
test-timed:
	@deploy/setup.sh compiler ffmpeg browser fonts test-tools
	@$(WITH_FFMPEG) go test -count 1 -tags timed -run '^TestTimedProofs$$' $(TESTFLAGS) ./server/check/all

compat:
	@deploy/setup.sh compiler ffmpeg test-tools
	@$(WITH_FFMPEG) .ci/compat

test-oracle:
	@deploy/setup.sh compiler ffmpeg browser fonts test-tools
	@$(WITH_FFMPEG) go test -count 1 -timeout 2h -v $(TESTFLAGS) ./server/internal/oracle -rounds $(ROUNDS) -sites '$(SITES)'

test-container:
	@.ci/with-engine go test -count 1 -timeout 60m -tags container $(TESTFLAGS) ./deploy/container

test-dist: setup dist
	@go test -count 1 -timeout 30m -tags dist $(TESTFLAGS) ./deploy/release

soak: setup
	@$(WITH_FFMPEG) go test -count 1 -timeout 2h -tags soak -run Soak -v ./deploy -jobs $(JOBS) -callers $(CALLERS)

fuzz:
	@deploy/setup.sh compiler ffmpeg
	@$(WITH_FFMPEG) .ci/fuzz $(FUZZTIME)

bench: setup build
	@$(WITH_FFMPEG) server/bench/run.sh $(BENCHFLAGS)

validate-deploy:
	@.ci/validate-deploy

lint:
	@deploy/setup.sh compiler ffmpeg node
	@$(WITH_FFMPEG) .ci/lint

setup:
	@deploy/setup.sh

# For a shell: eval "$(make -s env)"
env:
	@deploy/setup.sh compiler ffmpeg
	@deploy/setup.sh env

# For editors, and go commands in any shell.
go-env:
	@deploy/setup.sh compiler ffmpeg
	@deploy/setup.sh go-env

clean:
	rm -rf bin dist out
