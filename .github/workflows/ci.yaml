name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  make:
    name: make ${{ matrix.targets }}
    runs-on: ubuntu-latest
    timeout-minutes: 45
    strategy:
      fail-fast: false
      matrix:
        targets: [test, test-race, e2e, e2e-gitops, lint check-generated cross]
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-go@v6
        with:
          go-version: "1.26"
      - uses: mamba-org/setup-micromamba@v2
      - run: sudo apt-get update
      - uses: actions/cache@v4
        with:
          path: ~/.cache/dropout-operator
          key: tools-${{ matrix.targets }}-${{ hashFiles('hack/tool', 'hack/controllers/*/go.mod') }}
      - run: make ${{ matrix.targets }}
