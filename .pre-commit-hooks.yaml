- id: pitfall-check
  name: pitfall check
  description: Checks the entries of a pitfall registry.
  # A draft may be committed with its placeholders. They fail only once its pull request is ready.
  entry: pitfall check --draft
  language: rust
  # An entry can break another, so the whole registry is checked.
  pass_filenames: false
  # pre-commit lists no deleted file, and a deletion can break an entry too.
  always_run: true

# pre-commit builds the hook above without Cargo.lock, so from versions of the dependencies that nobody has tested.
- id: pitfall-check-installed
  name: pitfall check
  description: Checks the entries of a pitfall registry, with the pitfall that is on PATH.
  entry: pitfall check --draft
  language: system
  pass_filenames: false
  always_run: true
