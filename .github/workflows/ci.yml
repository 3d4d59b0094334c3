# This workflow has not yet been run on GitHub, and its Windows job has not been run anywhere.
name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  linux:
    runs-on: ubuntu-latest
    timeout-minutes: 45
    container:
      image: node:20-bookworm
      # The Wine rig mounts folders, and orphaned processes need an init to collect them.
      options: --privileged --init --shm-size=1g
    steps:
      - uses: actions/checkout@v4
      - name: Get micromamba, with which the Wine rig fetches Windows Node, and the MCP suite Node 22
        uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - run: bash .ci/run

  windows:
    runs-on: windows-latest
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - name: Build the fixtures and the ABI check with Microsoft's compiler and headers
        uses: ilammy/msvc-dev-cmd@v1
      - run: npm ci
      - name: Unit, process and Windows suites, the conformance suite among them
        shell: cmd
        run: npm test -- --no-skips
      - name: Register the logon task, which starts it and checks that its daemon answers
        if: ${{ !cancelled() }}
        run: node dist/src/cli/main.js service install
      - name: Stop the task, start it again, and kill its daemon
        if: ${{ !cancelled() }}
        run: |
          $PSNativeCommandUseErrorActionPreference = $true
          schtasks /Query /TN "deskwatch-$env:USERNAME" /XML
          node dist/src/cli/main.js service stop
          node dist/src/cli/main.js service start
          Stop-Process -Force -Id (node dist/src/cli/main.js service status --json | ConvertFrom-Json).daemon
          node dist/src/cli/main.js call status
          $status = node dist/src/cli/main.js service status --json | ConvertFrom-Json
          if ($status.restarts -ne 1) { throw "The service did not start its daemon again." }
      - name: Remove the task
        if: ${{ !cancelled() }}
        run: |
          node dist/src/cli/main.js service uninstall
          if (Get-ScheduledTask | Where-Object TaskName -Like "deskwatch-*") { throw "The task is still there." }
      - name: The README's self-test in PowerShell 5.1, under the policy of a new Windows 11
        if: ${{ !cancelled() }}
        shell: cmd
        run: powershell -NoProfile -ExecutionPolicy Restricted -Command "npx.cmd deskwatch doctor --self-test"
