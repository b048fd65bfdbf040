# Has the model behind the same name changed? The run is held against the baseline that skilldrill.yaml names.
name: Model drift

on:
  schedule:
    - cron: "17 5 * * 1"
  workflow_dispatch:

permissions:
  contents: read

jobs:
  drift:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - id: skilldrill
        uses: <% .Action %>
        with:
          working-directory: <% .Dir %>
          args: --repeat 3 --cache none # a recorded reply would hide the drift
<%- template "env" .Run %>
      - if: ${{ !cancelled() && steps.skilldrill.outputs.reports }}
        uses: actions/upload-artifact@v4
        with:
          name: skilldrill-drift
          path: ${{ steps.skilldrill.outputs.reports }}
