name: Set up pitfall
description: Puts the pitfall binary on PATH, from the cache, from a release, or built from this source.

runs:
  using: composite
  steps:
    - id: source
      shell: bash
      run: echo "digest=$(bash "$GITHUB_ACTION_PATH/scripts/source-digest")" >> "$GITHUB_OUTPUT"
    - id: cache
      uses: actions/cache/restore@55cc8345863c7cc4c66a329aec7e433d2d1c52a9 # v6.1.0
      with:
        path: ${{ runner.temp }}/pitfall-bin
        key: pitfall-${{ runner.os }}-${{ runner.arch }}-${{ steps.source.outputs.digest }}
    - if: steps.cache.outputs.cache-hit != 'true'
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/scripts/provide-binary" "$RUNNER_TEMP/pitfall-bin"
      env:
        ACTION_REPOSITORY: ${{ github.action_repository || github.repository }}
    # Saved at once, since a job that ends in a red check would save nothing.
    - if: steps.cache.outputs.cache-hit != 'true'
      uses: actions/cache/save@55cc8345863c7cc4c66a329aec7e433d2d1c52a9 # v6.1.0
      with:
        path: ${{ runner.temp }}/pitfall-bin
        key: ${{ steps.cache.outputs.cache-primary-key }}
    # The added folder is a fixed name under the runner's own temporary one.
    - shell: bash
      run: echo "$RUNNER_TEMP/pitfall-bin" >> "$GITHUB_PATH" # zizmor: ignore[github-env]
