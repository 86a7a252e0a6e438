name: Test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  linux:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-go@v6
        with:
          go-version-file: go.mod
      - name: Every check
        run: .ci/run

  others:
    strategy:
      fail-fast: false
      matrix:
        system: [macos-15, windows-2025]
    runs-on: ${{ matrix.system }}
    timeout-minutes: 120
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-go@v6
        with:
          go-version-file: go.mod
      - name: Adapters # The GPU's tests skip where this lists none.
        run: go run ./cmd/bake adapters
      - name: Tests
        run: go test -timeout 100m ./...
