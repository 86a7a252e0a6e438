.PHONY: run test web test-web test-engines bench gpu-report soak windows dist check-installs

# A crowd of the built-in character: in a window where there is a display, and else in a picture.
run:
	@scripts/install run
ifeq ($(shell uname -s)$(DISPLAY),Linux)
	go run ./cmd/viewer --crowd 300 --screenshot crowd.png
else
	go run ./cmd/viewer --crowd 300
endif

# Every test of this module. With no GPU adapter, not even a software one, this fails where plain go test would skip.
test:
	@scripts/install run test
	SINEW_REQUIRE_GPU=1 go test ./...

# A crowd in a web page, served to this machine.
web:
	go run ./examples/web

# That page, the browser's driver and the service's tables of rules, in a headless Chromium.
test-web:
	@scripts/install web
	go test ./examples/web -chromium
	go build -o build/inbrowser ./scripts/inbrowser
	$(IN_BROWSER) ./browser
	$(IN_BROWSER) . -run 'BlendRules|Timelines'

IN_BROWSER = SINEW_REQUIRE_GPU=1 GOOS=js GOARCH=wasm go test -short -exec '$(CURDIR)/build/inbrowser'

# The examples for Ebitengine and OpenGL, which are modules of their own, on a display of their own. For Linux.
test-engines:
	@scripts/install run test engines
	cd examples/ebitengine && xvfb-run --auto-servernum go test .
	cd examples/opengl && xvfb-run --auto-servernum go test .

bench:
	@scripts/install run
	go test ./bench -run '^$$' -bench . -cpu 1 -timeout 1h

# One program that needs no files. It checks every kernel on this machine's adapter, and prints its times as tables.
gpu-report:
	@scripts/install run
	go test -c -tags report -ldflags '-s -w' -o build/gpu-report$(shell go env GOEXE) ./bench
	build/gpu-report

# The long form of the leak test: 100,000 frames on each back end.
soak:
	@scripts/install run
	SINEW_REQUIRE_GPU=1 go test . -run Soak -v -timeout 2h -soak-frames 100000

# From Linux: both programs built for Windows and run under Wine, and the shaders put through DX12's compiler.
windows:
	@scripts/install run windows
	scripts/windows/check

# Archives in build/dist: for this platform and, from Linux, for Windows and (bake alone) for Linux on arm64.
dist:
	@scripts/install run dist
ifeq ($(shell uname -s),Linux)
	go run ./scripts/dist linux/amd64 linux/arm64 windows/amd64
else
	go run ./scripts/dist
endif

# The archive, and go install from a git URL, each put to work outside the checkout.
check-installs: dist
	scripts/check-installs
