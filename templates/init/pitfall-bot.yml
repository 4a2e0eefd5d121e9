name: pitfall bot

# No concurrency group: it would cancel waiting runs and lose commands. Runs are safe side by side.
on:
  issues:
    types: [opened, edited, reopened]
  # Safe: only the default branch is checked out, and a comment is read as data from the event file.
  issue_comment: # zizmor: ignore[dangerous-triggers]
    types: [created]
  repository_dispatch:
    types: [pitfall-report]
  workflow_dispatch:
    inputs:
      report:
        description: A report as JSON. Leave it empty to sweep.
        required: false
  schedule:
    - cron: "23 */6 * * *"

permissions: {}

jobs:
  bot:
    name: Take reports and commands
    if: github.event_name != 'issue_comment' || contains(github.event.comment.body, '/pitfall')
    runs-on: ubuntu-latest
    permissions:
      contents: write # branches, commits and merges
      issues: write # answers to reports
      pull-requests: write # drafts, comments and labels
      statuses: write # the verdict on the bot's own commits
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - uses: __ACTION__
      - run: __PITFALL__ bot --receipt "$RUNNER_TEMP/receipt.json"
        env:
          GITHUB_TOKEN: ${{ github.token }}
      - uses: actions/upload-artifact@043fb46d1a93c77aae656e7c1c64a875d1fc6a0a # v7.0.1
        if: always()
        continue-on-error: true # GitHub Enterprise Server refuses this version, and the work is done by now
        with:
          name: receipt-${{ github.run_attempt }}
          path: ${{ runner.temp }}/receipt.json
          if-no-files-found: ignore
