name: pitfall reproduce

# Optional: runs entries' reproductions in a sandbox, weekly and on `/pitfall reproduce`. Delete it to turn that off.
# Keep `runs-on`, and the bot's token, the same as in pitfall-bot.yml.
on:
  # Only the default branch is checked out. GitHub lets no job that a comment starts write to the cache.
  issue_comment: # zizmor: ignore[dangerous-triggers]
    types: [created]
  workflow_dispatch:
  schedule:
    - cron: "17 3 * * 1"

permissions: {}

jobs:
  # A comment with `/pitfall reproduce` is answered here, with its other commands, and not by pitfall-bot.yml.
  prepare:
    name: Decide what to run
    if: >-
      github.event_name == 'schedule'
      || (github.event_name == 'workflow_dispatch' && github.ref_name == github.event.repository.default_branch)
      || (contains(github.event.comment.body, '/pitfall') && contains(github.event.comment.body, 'reproduce'))
    runs-on: ubuntu-latest
    permissions:
      contents: write # the comment's other commands
      issues: write # the reply
      pull-requests: write # the reply and the review
      statuses: write # the verdict
    outputs:
      commit: ${{ steps.pack.outputs.commit }}
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - uses: __ACTION__
      - run: __PITFALL__ bot --prepare "$RUNNER_TEMP/job"
        env:
          GITHUB_TOKEN: ${{ github.token }}
      # A new repository, whose one commit is the default branch's registry and whose files are those to try.
      - id: pack
        name: Pack the entries and pitfall
        if: ${{ !cancelled() }}
        run: |
          [ -f "$RUNNER_TEMP/job/commit" ] || exit 0
          cd "$RUNNER_TEMP/job"
          echo "commit=$(cat commit)" >> "$GITHUB_OUTPUT"
          git -C head init --quiet --initial-branch main
          git -C head --work-tree ../base add --all --force
          git -C head -c user.name=pitfall -c user.email=pitfall@example.com commit --quiet --message Base
          cp "$(command -v pitfall)" pitfall
          tar -czf ../job.tar.gz head pitfall
      - uses: actions/upload-artifact@043fb46d1a93c77aae656e7c1c64a875d1fc6a0a # v7.0.1
        if: steps.pack.outputs.commit != ''
        with:
          name: job
          path: ${{ runner.temp }}/job.tar.gz
          retention-days: 1
          overwrite: true

  # This runs other people's scripts. Give it no permission, secret, checkout or cache.
  run:
    name: Run the entries
    needs: prepare
    if: needs.prepare.outputs.commit != ''
    runs-on: ubuntu-latest
    timeout-minutes: 60
    permissions: {}
    steps:
      - uses: actions/download-artifact@3e5f45b2cfb9172054b4087a40e8e0b5a5461e7c # v8.0.1
        with:
          name: job
      # Ubuntu 24.04 and later let a program make user namespaces only if it has an AppArmor profile.
      - name: Install bubblewrap
        run: |
          sudo apt-get update -qq
          sudo apt-get install -y -qq bubblewrap
          if [ "$(sysctl -ne kernel.apparmor_restrict_unprivileged_userns)" = 1 ]; then
            echo 'abi <abi/4.0>, profile pitfall-bwrap /usr/bin/bwrap flags=(unconfined) { userns, }' |
              sudo apparmor_parser --replace
          fi
      # Exit code 1 means that an entry did not hold, which the next job tells of.
      - name: Reproduce
        run: |
          tar -xzf job.tar.gz
          only=()
          [ "$GITHUB_EVENT_NAME" != issue_comment ] || only=(--base main)
          ./pitfall --root head reproduce "${only[@]}" --format json > result.json || [ $? -eq 1 ]
      - uses: actions/upload-artifact@043fb46d1a93c77aae656e7c1c64a875d1fc6a0a # v7.0.1
        with:
          name: result
          path: result.json
          retention-days: 7
          overwrite: true

  # The result is read as a stranger's data. The commit comes from `prepare`, and the pull request from the event.
  report:
    name: Tell of the result
    needs: [prepare, run]
    if: ${{ !cancelled() && needs.prepare.outputs.commit != '' }}
    runs-on: ubuntu-latest
    # Weekly runs take turns, so that two cannot each open a pull request.
    concurrency:
      group: pitfall-reproduce-${{ github.event.comment.id || 'weekly' }}
    permissions:
      contents: write # the weekly branch
      issues: write # the list of entries that no longer hold
      pull-requests: write # the review, and the weekly pull request
      statuses: write # the verdict
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - uses: __ACTION__
      - uses: actions/download-artifact@3e5f45b2cfb9172054b4087a40e8e0b5a5461e7c # v8.0.1
        continue-on-error: true # the bot says that there is no result
        with:
          name: result
          path: ${{ runner.temp }}/result
      - run: __PITFALL__ bot --reproduced "$RUNNER_TEMP/result/result.json" --commit "$COMMIT"
        env:
          COMMIT: ${{ needs.prepare.outputs.commit }}
          GITHUB_TOKEN: ${{ github.token }}
