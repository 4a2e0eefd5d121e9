name: Set up pitfall
description: Puts the pitfall binary on PATH, from the cache, from a release, or built from this source.

runs:
  using: composite
  steps:
    # First, since `github.action_repository` is not reliable once another action has run.
    - id: plan
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/scripts/plan-cache" >> "$GITHUB_OUTPUT"
      env:
        ACTION_REPOSITORY: ${{ github.action_repository || github.repository }}
    - id: cache
      uses: actions/cache/restore@55cc8345863c7cc4c66a329aec7e433d2d1c52a9 # v6.1.0
      with:
        path: ${{ runner.temp }}/pitfall-bin
        key: ${{ steps.plan.outputs.key }}
    - if: steps.cache.outputs.cache-hit != 'true'
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/scripts/provide-binary" "$RUNNER_TEMP/pitfall-bin"
      env:
        ACTION_REPOSITORY: ${{ steps.plan.outputs.repository }}
        DISPATCH_TOKEN: ${{ steps.plan.outputs.access == 'read' && github.token || '' }}
    # Saved at once: before the job reads anybody's text, and whether or not it ends in a red check.
    - if: steps.cache.outputs.cache-hit != 'true' && steps.plan.outputs.access == 'write'
      uses: actions/cache/save@55cc8345863c7cc4c66a329aec7e433d2d1c52a9 # v6.1.0
      with:
        path: ${{ runner.temp }}/pitfall-bin
        key: ${{ steps.plan.outputs.key }}
    # The added folder is a fixed name under the runner's own temporary one.
    - shell: bash
      run: echo "$RUNNER_TEMP/pitfall-bin" >> "$GITHUB_PATH" # zizmor: ignore[github-env]
