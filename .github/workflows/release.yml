name: release

on:
  push:
    tags: ["v*"]

permissions: {}

defaults:
  run:
    shell: bash

env:
  GH_REPO: ${{ github.repository }}
  # The Rust that ci.yml tests with.
  RUSTUP_TOOLCHAIN: "1.95"

jobs:
  draft:
    name: Open a draft release
    runs-on: ubuntu-latest
    permissions:
      contents: write # the release
    steps:
      - run: gh release create "$GITHUB_REF_NAME" --draft --verify-tag --generate-notes
        env:
          GH_TOKEN: ${{ github.token }}

  build:
    name: Build
    needs: draft
    strategy:
      matrix:
        # The oldest Ubuntu that GitHub is not retiring, since the binary needs this C library or a later one.
        os: [ubuntu-24.04, ubuntu-24.04-arm, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    permissions:
      contents: write # the archive
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal --no-self-update
      - run: PITFALL_ACTION="$GITHUB_REPOSITORY@$GITHUB_SHA" cargo build --profile dist --locked
      - run: scripts/archive "pitfall-$RUNNER_OS-$RUNNER_ARCH.tar.gz"
      - run: gh release upload "$GITHUB_REF_NAME" pitfall-*.tar.gz
        env:
          GH_TOKEN: ${{ github.token }}

  publish:
    name: Add checksums and publish
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write # the checksums, and leaving draft
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - run: |
          gh release download "$GITHUB_REF_NAME" --pattern 'pitfall-*.tar.gz'
          sha256sum pitfall-*.tar.gz > SHA256SUMS
          scripts/source-digest > source-digest
          gh release upload "$GITHUB_REF_NAME" SHA256SUMS source-digest
          gh release edit "$GITHUB_REF_NAME" --draft=false
        env:
          GH_TOKEN: ${{ github.token }}
