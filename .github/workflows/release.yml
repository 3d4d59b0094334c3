# Builds the packages and keeps them as an artifact of the run. It publishes nothing, and has not yet been run on GitHub.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  packages:
    runs-on: ubuntu-latest
    timeout-minutes: 45
    container:
      image: node:20-bookworm
      # The Wine rig mounts folders, and orphaned processes need an init to collect them.
      options: --privileged --init --shm-size=1g
    steps:
      - uses: actions/checkout@v4
      - name: The tag names the version, since server.json points at its release
        if: github.ref_type == 'tag'
        run: test "$GITHUB_REF_NAME" = "v$(node -p 'require("./package.json").version')"
      - name: Get micromamba, with which the Wine rig fetches Windows Node
        uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - run: npm run packages -- "$GITHUB_REPOSITORY"
      # No package holds this program. Its makers' guide takes it from their latest release, as this does.
      - name: Check server.json with the MCP registry's mcp-publisher (not yet run)
        shell: bash
        run: |
          curl --fail --location --silent --show-error \
            https://github.com/modelcontextprotocol/registry/releases/latest/download/mcp-publisher_linux_amd64.tar.gz |
            tar --extract --gzip --directory "$RUNNER_TEMP" mcp-publisher
          "$RUNNER_TEMP/mcp-publisher" validate .cache/packages/server.json
      - name: Start what was built
        run: npm run test:packages
      - uses: actions/upload-artifact@v4
        with:
          name: packages
          path: .cache/packages/
          include-hidden-files: true
          if-no-files-found: error
