name: Report an error
description: Paste an error. The bot answers with its fix if it is known, and starts an entry if it is not.
# The bot finds each field by its label.
body:
  - type: markdown
    attributes:
      value: Everybody who can read this repository can read this issue. Take out passwords, tokens and personal data first.
  - type: textarea
    id: error
    attributes:
      label: The error, as it was printed
      description: The whole output is fine.
      render: text
    validations:
      required: true
  - type: input
    id: version
    attributes:
      label: Tool and version
      placeholder: pip 24.0
  - type: textarea
    id: cause
    attributes:
      label: Why it happens
      description: Leave this empty if you do not know.
  - type: textarea
    id: fix
    attributes:
      label: What fixed it
      description: Leave this empty if nothing has yet.
