name: Send an agent's report
description: Paste the JSON that an agent wrote. The bot answers with the fix, or turns it into a draft entry.
title: "Report"
body:
  - type: markdown
    attributes:
      value: This issue is public. Take out credentials, personal data and private file contents first.
  - type: textarea
    id: report
    attributes:
      # The bot looks for this label.
      label: Report JSON
      description: A Breadcrumb 0.1 report, an ExecutionReceipt 1.0.0, or an Assay runtime drift report v0.2.
      render: json
    validations:
      required: true
