name: e2e

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:
    inputs:
      accept-sdk-license:
        description: Accept the Android SDK's licence, and run the emulator lane
        type: boolean
        default: false
      api-level:
        description: The emulator's Android
        default: "36"

permissions:
  contents: read

jobs:
  unit:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0
      - uses: ./.github/actions/cache
      - run: make test
      - run: .venv/bin/pytest harness/docs_tests

  arm64:
    # No phone can run there.
    runs-on: ubuntu-24.04-arm
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
      - uses: ./.github/actions/cache
      - run: make e2e ARGS="-n 2 -m 'contract and not slow'"

  macos:
    runs-on: macos-15
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
      - uses: ./.github/actions/cache
      - run: sudo ifconfig lo0 alias 127.0.0.254
      - run: make e2e ARGS="-m core"

  scenarios:
    runs-on: ubuntu-latest
    timeout-minutes: 45
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3, 4]
    steps:
      - uses: actions/checkout@v5
        with:
          # The upgrade scenarios build the last release.
          fetch-depth: 0
      - uses: ./.github/actions/cache
      - run: make e2e ARGS="-n 2 --splits 4 --group ${{ matrix.shard }} --out reports/shard"
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: shard-${{ matrix.shard }}
          path: reports/shard

  report:
    needs: scenarios
    if: ${{ !cancelled() }}
    runs-on: ubuntu-latest
    timeout-minutes: 15
    steps:
      - uses: actions/checkout@v5
      - uses: actions/download-artifact@v5
        with:
          pattern: shard-*
          path: reports/shards
      - run: make setup && .venv/bin/dshm-e2e report reports/shards/* --out reports/whole
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: report-local
          path: reports/whole

  emulator:
    # The repository's owner accepts the licence: for one run, or for all with the variable ACCEPT_SDK_LICENSE=yes.
    if: ${{ inputs.accept-sdk-license || vars.ACCEPT_SDK_LICENSE == 'yes' }}
    runs-on: ubuntu-latest
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v5
      - name: Make room for the system image
        run: sudo rm -rf /usr/local/lib/android /usr/share/dotnet
      - name: Open KVM to the runner's user
        run: |
          echo 'KERNEL=="kvm", GROUP="kvm", MODE="0666", OPTIONS+="static_node=kvm"' | sudo tee /etc/udev/rules.d/99-kvm.rules
          sudo udevadm control --reload-rules
          sudo udevadm trigger --name-match=kvm --settle
      - run: make e2e LANE=emulator ARGS="-m core --accept-sdk-license --api-level=$API_LEVEL"
        env:
          API_LEVEL: ${{ inputs.api-level || '36' }}
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: report-emulator
          path: reports/latest
