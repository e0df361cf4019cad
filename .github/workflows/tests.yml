name: tests

on:
  push:
    branches: [main]
  pull_request:
  schedule:
    - cron: "17 4 * * 1" # every Monday, with the newest libraries in place of the locked ones
  workflow_dispatch:
    inputs:
      newest:
        description: Try the newest libraries in place of the locked ones
        type: boolean

permissions:
  contents: read

env:
  NEWEST: ${{ github.event_name == 'schedule' || inputs.newest == true }}

jobs:
  everything:
    runs-on: ubuntu-latest
    container: python:3.11-bookworm # Debian, for its Chromium and Firefox
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0 # the tests of upgrading check out the earlier releases
      - uses: mamba-org/setup-micromamba@v2
        with:
          micromamba-binary-path: /usr/local/bin/micromamba
          init-shell: none
      - name: Let git use a checkout that another user owns
        run: git config --global --add safe.directory '*'
      - name: Renew the lock
        if: env.NEWEST == 'true'
        run: |
          python -m pip install packaging uv
          python -m tools.lock
          git diff constraints.txt
      - run: .ci/run
      - name: Keep the lock that passed, for a maintainer to commit
        if: env.NEWEST == 'true'
        uses: actions/upload-artifact@v4
        with:
          name: constraints
          path: constraints.txt

  other-systems:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
        python: ["3.11", "3.15"]
        exclude:
          - os: ubuntu-latest # the job above
            python: "3.11"
    runs-on: ${{ matrix.os }}
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0 # the tests of upgrading check out the earlier releases
      - uses: actions/setup-python@v5
        with:
          python-version: ${{ matrix.python }}
      - name: Renew the lock
        if: env.NEWEST == 'true'
        run: |
          python -m pip install packaging uv
          python -m tools.lock
      - run: python run.py doctor
      - run: python run.py test --all -q
