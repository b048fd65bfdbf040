# Did this pull request break the agent? Its skills are measured against those of its base.
# If it drops or relabels cases or loosens a gate, a person accepts that by setting the label skilldrill-accept.
name: Skill change

on:
  pull_request:
    # Do not skip the job for other labels: GitHub counts a skipped job as passed.
    types: [opened, synchronize, reopened, labeled, unlabeled]

permissions:
  contents: read
  pull-requests: write # for the comment

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  skills:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      # A fork's pull request gets no key. It passes only if it changes nothing that a model sees.
      # The step gets only the secrets under its env, so add the key of any model that you add.
      - id: skilldrill
        uses: <% .Action %>
        with:
          working-directory: <% .Dir %>
          base: auto
          args: --blame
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
