name: pitfall cache

# Puts the binary in the cache, so that no command waits for a build. A run that an issue, a comment or a check starts
# may only read the cache. Keep `runs-on` the same as in the other pitfall workflows.
on:
  push:
    paths: [".github/workflows/pitfall-*.yml"]
  # Sent by a run that found the cache empty. Nothing in the event is read.
  repository_dispatch:
    types: [pitfall-cache]
  workflow_dispatch:

permissions: {}

jobs:
  cache:
    name: Keep pitfall ready
    if: github.event_name != 'push' || github.ref_name == github.event.repository.default_branch
    runs-on: ubuntu-latest
    # One build at a time. The run that waited then finds the binary in the cache.
    concurrency:
      group: pitfall-cache
    permissions:
      contents: read
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - uses: __ACTION__
      - run: __PITFALL__ --version
