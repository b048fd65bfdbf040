# Did this change break the agent?
name: Skill change

on:
  pull_request:
  push:
    branches: [main, master]

permissions:
  contents: read
  pull-requests: write # for the comment

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: ${{ github.event_name == 'pull_request' }}

jobs:
  skills:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      # A fork's pull request gets no key. It has the offline checks, and a warning that the model was not measured.
      # The step gets only the secrets under its env, so add the key of any model that you add.
      - id: skilldrill
        uses: <% .Action %>
        with:
          working-directory: <% .Dir %>
          unmeasured: warn # or fail
<%- template "env" .Run %>
      - if: ${{ !cancelled() && steps.skilldrill.outputs.reports }}
        uses: actions/upload-artifact@v4
        with:
          name: skilldrill-change
          path: ${{ steps.skilldrill.outputs.reports }}
      - if: ${{ !cancelled() }}
        uses: <% .Action %>
        with:
          command: lint # add --strict to fail on warnings too
          working-directory: <% .Dir %>
          comment: "false"
