# Do the workflows survive their backends' faults? Every backend is a stub.
# A secret is needed only to list the tools of an MCP server.
name: Fault drill

on:
  pull_request:
  schedule:
    - cron: "43 5 * * 1"
  workflow_dispatch:

permissions:
  contents: read
  pull-requests: write # for the comment

jobs:
  drill:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - id: skilldrill
        uses: <% .Action %>
        with:
          command: drill
          working-directory: <% .Dir %>
<%- template "env" .Listing %>
      - if: ${{ !cancelled() && steps.skilldrill.outputs.reports }}
        uses: actions/upload-artifact@v4
        with:
          name: skilldrill-drill
          path: ${{ steps.skilldrill.outputs.reports }}
