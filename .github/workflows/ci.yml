name: CI

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:
    inputs:
      full:
        description: Also run the exhaustive sweeps
        type: boolean

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  test:
    name: Lint, types, tests, notebooks and browser
    runs-on: ubuntu-latest
    timeout-minutes: 120
    steps:
      - uses: actions/checkout@v4
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - run: python3 start.py setup --locked
      - run: python3 start.py run clawkit doctor
      - run: python3 start.py test ${{ inputs.full && '--full' || '' }}
      - if: failure()
        run: cat .clawkit-env/setup.log

  pip-and-wheel:
    name: Without conda, and from a wheel in a clean environment
    runs-on: ubuntu-latest
    timeout-minutes: 30
    env:
      CLAWKIT_INSTALLER: pip
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - run: python start.py run clawkit doctor
      - run: python start.py test --full tests/install notebooks/00_start_here.ipynb
      - if: failure()
        run: cat .clawkit-env/setup.log
