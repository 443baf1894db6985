name: Build

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:

permissions:
  contents: read

env:
  # The release that xtask fetches: VERSION in rust/xtask/src/godot/official.rs.
  GODOT_RELEASE: 4.6.3-stable

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        include:
          - os: ubuntu-latest
            template: linux_release.x86_64
          - os: windows-latest
            template: windows_release_x86_64.exe
          - os: macos-latest
            template: macos.zip
    runs-on: ${{ matrix.os }}
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
        with:
          # The core's API is compared with that of the released commit.
          fetch-depth: 0
      - run: rustup update stable
      - name: Add both Mac targets
        if: runner.os == 'macOS'
        run: rustup target add aarch64-apple-darwin x86_64-apple-darwin
      - name: Add a display and software renderers
        if: runner.os == 'Linux'
        run: sudo apt-get update && sudo apt-get install -y xvfb mesa-vulkan-drivers libgl1-mesa-dri
      - name: Fetch the export template
        env:
          GH_TOKEN: ${{ github.token }}
          TEMPLATE: ${{ matrix.template }}
        run: |
          cd "$RUNNER_TEMP"
          archive="Godot_v${GODOT_RELEASE}_export_templates.tpz"
          gh release download "$GODOT_RELEASE" --repo godotengine/godot-builds --pattern "$archive"
          unzip -q "$archive" "templates/$TEMPLATE"
          echo "GODOT_TEMPLATE=$RUNNER_TEMP/templates/$TEMPLATE" >> "$GITHUB_ENV"
      - name: Lint and test
        if: runner.os == 'Linux'
        run: bash .ci/run
      - name: Test, but for the renderers, which these runners lack
        if: runner.os != 'Linux'
        run: "cargo test --locked -- --skip gl_compatibility:: --skip mobile:: --skip forward_plus::"
      - run: cargo xtask package --out target/buoyancy.zip
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.os }}
          path: target/buoyancy.zip

  release:
    if: startsWith(github.ref, 'refs/tags/')
    needs: test
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          path: parts
      - name: Join the three zips, which differ only in their libraries
        run: |
          for part in parts/*/buoyancy.zip; do unzip -qo "$part"; done
          zip -r buoyancy.zip addons
      - env:
          GH_TOKEN: ${{ github.token }}
        run: gh release create "$GITHUB_REF_NAME" buoyancy.zip --repo "$GITHUB_REPOSITORY" --generate-notes
