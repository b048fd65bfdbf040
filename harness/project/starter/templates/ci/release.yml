# Is there evidence to release every new version? This changes nothing. It needs release.model in skilldrill.yaml.
name: Release gate

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  gate:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - name: Check what is released already
        uses: <% .Action %>
        with:
          command: skill status
          working-directory: <% .Dir %>
<%- template "env" .Listing %>
      - id: skilldrill
        name: Run every case
        uses: <% .Action %>
        with:
          working-directory: <% .Dir %>
          args: <% .ReleaseArgs %>
<%- template "env" .Run %>
<%- if .Drills %>
      - name: Run every drill
        uses: <% .Action %>
        with:
          command: drill
          working-directory: <% .Dir %>
<%- template "env" .Listing %>
<%- end %>
      - name: Weigh the evidence
        uses: <% .Action %>
        with:
          command: skill promote
          args: --all --dry-run
          working-directory: <% .Dir %>
<%- template "env" .Listing %>
      - if: ${{ !cancelled() && steps.skilldrill.outputs.reports }}
        uses: actions/upload-artifact@v4
        with:
          name: skilldrill-release
          path: ${{ steps.skilldrill.outputs.reports }}
