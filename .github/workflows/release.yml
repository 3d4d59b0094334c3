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
      - name: Start what was built
        run: npm run test:packages
      - uses: actions/upload-artifact@v4
        with:
          name: packages
          path: .cache/packages/
          include-hidden-files: true
          if-no-files-found: error
