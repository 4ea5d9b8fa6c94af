# The release workflow: binaries and wheels, as artifacts of the run, and the checks that are too dear for every change.
# Nothing is published.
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
          # In an old container, as a binary needs the C library that it was built with, or a later one.
          - { runner: ubuntu-latest, system: linux-x86_64, image: quay.io/pypa/manylinux_2_28_x86_64 }
          - { runner: ubuntu-24.04-arm, system: linux-aarch64, image: quay.io/pypa/manylinux_2_28_aarch64 }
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

      - name: Build the binary
        if: ${{ !matrix.image }}
        run: cargo install --locked --path . --root target/installed
      # The container lends its linker and its C library to the runner's Rust.
      - name: Build the binary in the container
        if: ${{ matrix.image }}
        run: |
          docker run --rm --user "$(id -u):$(id -g)" --volume "$PWD:/source" --workdir /source \
            --volume "$(rustc --print sysroot):/rust:ro" --env CARGO_HOME=/tmp/cargo --env RUSTC=/rust/bin/rustc \
            "${{ matrix.image }}" /rust/bin/cargo install --locked --path . --root target/installed
      - name: Try the binary
        run: bash .ci/main-job "$PWD/target/installed/bin/tune2048"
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
      - name: Try the wheel
        run: |
          pip install dist/*.whl
          bash .ci/main-job tune2048

      - uses: actions/upload-artifact@v6
        with:
          name: tune2048-${{ matrix.system }}
          path: dist

  crates:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v6
      - run: rustup toolchain install stable --profile minimal && rustup default stable
      - run: cargo package --workspace --locked

  aarch64:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v6
      - uses: mamba-org/setup-micromamba@v2
      - run: bash .ci/aarch64

  race:
    needs: build
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - uses: actions/download-artifact@v6
        with:
          name: tune2048-linux-x86_64
          path: dist
      - run: pip install dist/*.whl --requirement python/requirements-dev.txt
      - run: pytest -m race
