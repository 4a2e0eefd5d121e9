- id: pitfall-check
  name: pitfall check
  description: Judges the entries of a pitfall registry.
  entry: pitfall check
  language: rust
  files: (^|/)(pitfalls/|schemas/pitfall\.schema\.json$|\.github/pitfall\.ya?ml$)
  # An entry can break another, so the whole registry is checked.
  pass_filenames: false
