name: pitfall check

# No path filter: a required check that is skipped stays pending for ever.
on:
  pull_request:
    types: [opened, synchronize, reopened, ready_for_review, converted_to_draft]
  merge_group:

permissions:
  contents: read

jobs:
  check:
    name: Check entries
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          fetch-depth: 0
          persist-credentials: false
      - uses: __ACTION__
      - run: __PITFALL__ bot
