name: pitfall pages

on:
  push:
    branches: [__BRANCH__]
    # __PATHS__
  # A merge by the bot starts no push workflow, so the bot announces it.
  repository_dispatch:
    types: [pitfall-merged]
  workflow_dispatch:
  # Entries go stale without any commit.
  schedule:
    - cron: "41 4 * * 1"

permissions: {}

concurrency:
  group: pages

jobs:
  pages:
    name: Publish the site
    runs-on: ubuntu-latest
    permissions:
      contents: read
      pages: write # the deployment
      id-token: write # which proves where it comes from
    environment:
      name: github-pages
      url: ${{ steps.deploy.outputs.page_url }}
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - uses: __ACTION__
      - id: pages
        uses: actions/configure-pages@45bfe0192ca1faeb007ade9deae92b16b8254a0d # v6.0.0
      - run: __PITFALL__ build --out _site --base-url "$BASE_URL" --title "$GITHUB_REPOSITORY"
        env:
          BASE_URL: ${{ steps.pages.outputs.base_url }}
      - uses: actions/upload-pages-artifact@fc324d3547104276b827a68afc52ff2a11cc49c9 # v5.0.0
      - id: deploy
        uses: actions/deploy-pages@cd2ce8fcbc39b97be8ca5fce6e763baed58fa128 # v5.0.0
