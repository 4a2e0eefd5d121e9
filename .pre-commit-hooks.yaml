- id: pitfall-check
  name: pitfall check
  description: Checks the entries of a pitfall registry.
  # A draft may be committed with its placeholders. They fail only once its pull request is ready.
  entry: pitfall check --draft
  language: rust
  files: (^|/)(pitfalls/|schemas/pitfall\.schema\.json$|\.github/pitfall\.ya?ml$)
  # An entry can break another, so the whole registry is checked.
  pass_filenames: false
