# A `v*` tag builds, installs and starts every package, then drafts a release. A manual run stops before the draft.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  package:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, windows-latest, macos-latest, macos-15-intel]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          node-version: 24

      - name: The tag names the version
        if: github.ref_type == 'tag'
        run: test "$GITHUB_REF_NAME" = "v$(node -p 'require("./package.json").version')"

      - name: Package, and sign where the secrets are set
        env:
          CSC_LINK: ${{ runner.os == 'macOS' && secrets.MAC_CERTIFICATE || '' }}
          CSC_KEY_PASSWORD: ${{ runner.os == 'macOS' && secrets.MAC_CERTIFICATE_PASSWORD || '' }}
          APPLE_ID: ${{ runner.os == 'macOS' && secrets.APPLE_ID || '' }}
          APPLE_APP_SPECIFIC_PASSWORD: ${{ runner.os == 'macOS' && secrets.APPLE_APP_SPECIFIC_PASSWORD || '' }}
          APPLE_TEAM_ID: ${{ runner.os == 'macOS' && secrets.APPLE_TEAM_ID || '' }}
          WIN_CSC_LINK: ${{ runner.os == 'Windows' && secrets.WINDOWS_CERTIFICATE || '' }}
          WIN_CSC_KEY_PASSWORD: ${{ runner.os == 'Windows' && secrets.WINDOWS_CERTIFICATE_PASSWORD || '' }}
        run: |
          # electron-builder would take an empty value for a certificate's path.
          [ -n "$CSC_LINK" ] || unset CSC_LINK CSC_KEY_PASSWORD
          [ -n "$WIN_CSC_LINK" ] || unset WIN_CSC_LINK WIN_CSC_KEY_PASSWORD
          npm run package -- --config.extraMetadata.homepage="$GITHUB_SERVER_URL/$GITHUB_REPOSITORY"

      - name: Install and start the deb and the AppImage
        if: runner.os == 'Linux'
        run: |
          sudo apt-get update -q
          sudo apt-get install -y -q xvfb ./dist/*.deb
          for app in /usr/bin/tandem-dash-desktop "$PWD"/dist/*.AppImage; do
            TEST_APP=$app xvfb-run -a npx playwright test --project=packages smoke
          done

      - name: Install and start the dmg
        if: runner.os == 'macOS'
        run: |
          hdiutil attach dist/*.dmg -nobrowse -mountpoint "$RUNNER_TEMP/dmg"
          ditto "$RUNNER_TEMP/dmg/Tandem Dash.app" "/Applications/Tandem Dash.app"
          codesign --verify --deep "/Applications/Tandem Dash.app"
          TEST_APP="/Applications/Tandem Dash.app/Contents/MacOS/Tandem Dash" npx playwright test --project=packages smoke

      - name: Install and start the NSIS installer
        if: runner.os == 'Windows'
        shell: pwsh
        run: |
          Start-Process (Get-Item dist\*.exe).FullName -ArgumentList '/S', "/D=$env:RUNNER_TEMP\app" -Wait
          $env:TEST_APP = "$env:RUNNER_TEMP\app\Tandem Dash.exe"
          npx playwright test --project=packages smoke

      - name: Pack the headless command
        if: runner.os == 'Linux'
        run: npm pack --pack-destination dist

      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.os }}
          if-no-files-found: error
          path: |
            dist/*.AppImage
            dist/*.deb
            dist/*.dmg
            dist/*.exe
            dist/*.tgz

  draft:
    if: github.ref_type == 'tag'
    needs: package
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v5
        with:
          merge-multiple: true
      - env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: |
          sha256sum tandem-dash-* >SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --draft --generate-notes tandem-dash-* SHA256SUMS
