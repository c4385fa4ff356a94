# A tag such as v0.1.0 drafts a release, with an archive and an MCPB bundle for each system.
name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

defaults:
  run:
    shell: bash

env:
  RUSTUP_TOOLCHAIN: "1.95"

jobs:
  test:
    uses: ./.github/workflows/test.yml

  build:
    strategy:
      matrix:
        include:
          - { system: ubuntu-22.04, name: linux-x86_64, platform: linux, program: inkdex }
          - { system: ubuntu-22.04-arm, name: linux-aarch64, platform: linux, program: inkdex }
          - { system: macos-15, name: macos-aarch64, platform: darwin, program: inkdex }
          - { system: macos-15-intel, name: macos-x86_64, platform: darwin, program: inkdex }
          # With the C runtime linked in, users need no Visual C++ redistributable.
          - { system: windows-2025, name: windows-x86_64, platform: win32, program: inkdex.exe, flags: -C target-feature=+crt-static }
    runs-on: ${{ matrix.system }}
    timeout-minutes: 45
    env:
      PROGRAM: target/release/${{ matrix.program }}
      NAME: inkdex-${{ github.ref_name }}-${{ matrix.name }}
      RUSTFLAGS: ${{ matrix.flags }}
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          node-version: 24
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal
      - run: cargo build --release --locked
      - name: Check that the program works and is the tag's version
        run: |
          test "$("$PROGRAM" --version)" = "inkdex ${GITHUB_REF_NAME#v}"
          "$PROGRAM" search fixtures/tide-ledger "who stole the ledger?" | grep "I stole the tide ledger"
      - name: Pack
        run: |
          mkdir dist "$NAME"
          cp -r "$PROGRAM" README.md README.zh-CN.md CHANGELOG.md LICENSE docs "$NAME"
          tar -czf "dist/$NAME.tar.gz" "$NAME"
          npm install --global --ignore-scripts @anthropic-ai/mcpb@2.1.2
          packaging/bundle "$PROGRAM" ${{ matrix.platform }} "dist/$NAME.mcpb"
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.name }}
          path: dist

  draft:
    needs: [test, build]
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v5
        with:
          merge-multiple: true
      - run: sha256sum inkdex-* >SHA256SUMS
      - run: gh release create "$GITHUB_REF_NAME" --draft --verify-tag --generate-notes inkdex-* SHA256SUMS
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
