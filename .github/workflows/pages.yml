# Publishes the web edition, with its answers, on GitHub Pages. It has not been tried on GitHub.
# See "On a website" in docs/teaching.md.
name: pages

on:
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: pages

jobs:
  build:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.13"
      - run: pip install .
      - run: mllib export "$RUNNER_TEMP/edition" --answers
      - uses: actions/upload-pages-artifact@v3
        with:
          path: ${{ runner.temp }}/edition/html

  publish:
    needs: build
    runs-on: ubuntu-latest
    timeout-minutes: 15
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deployment.outputs.page_url }}
    steps:
      - id: deployment
        uses: actions/deploy-pages@v4
