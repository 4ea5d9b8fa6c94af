# Binaries and wheels, as artifacts of the run. Nothing is published.
name: Build

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        include:
          # An old Ubuntu, as a binary needs the C library that it was built with, or a later one.
          - { runner: ubuntu-22.04, system: linux-x86_64 }
          - { runner: ubuntu-22.04-arm, system: linux-aarch64 }
          - { runner: windows-latest, system: windows-x86_64 }
          - { runner: macos-latest, system: macos-aarch64 }
          - { runner: macos-15-intel, system: macos-x86_64 }
    runs-on: ${{ matrix.runner }}
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - run: rustup toolchain install stable --profile minimal && rustup default stable

      - name: Build the binary, and try it
        run: |
          cargo install --locked --path . --root target/installed
          bash .ci/main-job "$PWD/target/installed/bin/tune2048"
      # An artifact by itself would lose the right to execute.
      - name: Pack it
        run: |
          mkdir dist
          cp README.md LICENSE-* target/installed/bin
          tar czf "dist/tune2048-${{ matrix.system }}.tar.gz" -C target/installed/bin .

      - name: Build the wheel
        uses: PyO3/maturin-action@v1
        with:
          args: --release --locked --out dist --target-dir target/wheel
          manylinux: auto
      - name: Try it
        run: |
          pip install dist/*.whl
          bash .ci/main-job tune2048

      - uses: actions/upload-artifact@v6
        with:
          name: tune2048-${{ matrix.system }}
          path: dist
