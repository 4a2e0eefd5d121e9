name: pitfall review

# Optional: keeps one comment and a commit status on each pull request, also for forks.
on:
  # Only the default branch is checked out and run. The pull request's files are fetched and read as data.
  workflow_run: # zizmor: ignore[dangerous-triggers]
    workflows: [pitfall check]
    types: [completed]

permissions: {}

jobs:
  review:
    name: Comment on the pull request
    # A check that waits for a maintainer's approval counts as completed. It completes again once it has run.
    if: github.event.workflow_run.event == 'pull_request' && github.event.workflow_run.conclusion != 'action_required'
    runs-on: ubuntu-latest
    permissions:
      contents: write # to bring the bot's own edits up to date
      issues: write # to create the label, the first time
      pull-requests: write # the comment and the label
      statuses: write # the verdict
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - uses: ./
      - run: pitfall bot
        env:
          GITHUB_TOKEN: ${{ github.token }}
