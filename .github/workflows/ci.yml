name: ci

# The part of .ci/run that needs no shared cases.
on:
  pull_request:
  merge_group:
  push:
    branches: [main]

permissions:
  contents: read

env:
  # Cargo.toml's `rust-version`. The image's own Rust is newer, and each release brings new lints.
  RUSTUP_TOOLCHAIN: "1.95"

jobs:
  test:
    name: Lint and test
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal --component clippy,rustfmt --no-self-update
      - run: cargo fmt --check
      - run: cargo clippy --locked --all-targets -- -D warnings
      - run: cargo test --locked
      - run: python3 .ci/dependencies.py
