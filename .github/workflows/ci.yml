name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: ${{ github.event_name == 'pull_request' }}

jobs:
  check:
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-go@v6
        with:
          go-version: "1.26"
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      # Ubuntu 24.04 otherwise refuses the network namespace in which the agent hosts run.
      - run: sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
      - run: bash .ci/run
        env:
          SKILLDRILL_GITHUB: "off" # the specs' failing runs are not the build's annotations

  action:
    runs-on: ubuntu-24.04
    timeout-minutes: 15
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: ./
        with:
          working-directory: examples/quickstart
          comment: false

  image:
    runs-on: ubuntu-24.04
    timeout-minutes: 15
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - run: docker build --tag skilldrill .
      - run: docker run --rm --user "$(id -u):$(id -g)" --volume "$PWD/examples/quickstart:/project" skilldrill run
