# Publishes a tag such as v1.2.3. It needs the secrets VSCE_PAT and OVSX_PAT, and this workflow set up as the
# package's trusted publisher on npm.
name: Release
on:
  push:
    tags: ["v*"]
permissions:
  contents: read
jobs:
  build:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 24
      - name: The tag is the package's version
        run: test "$GITHUB_REF_NAME" = "v$(node -p 'require("./package.json").version')"
      - run: npm test
      - name: Package, with the listing's links pointing at this tag
        run: |
          npm pkg set repository.type=git repository.url="$GITHUB_SERVER_URL/$GITHUB_REPOSITORY.git"
          npx vsce package --no-dependencies --githubBranch "$GITHUB_REF_NAME" --out kro-analyzer.vsix
          npm pack
      - uses: actions/upload-artifact@v4
        with:
          name: packages
          path: |
            *.vsix
            *.tgz
  # One job a store, so that one that fails can be run again alone.
  publish:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      id-token: write
    strategy:
      fail-fast: false
      matrix:
        store: [marketplace, open-vsx, npm]
    steps:
      - uses: actions/setup-node@v4
        with:
          node-version: 24
      - uses: actions/download-artifact@v4
        with:
          name: packages
      - if: matrix.store == 'marketplace'
        run: npx --yes @vscode/vsce@3 publish --packagePath kro-analyzer.vsix
        env:
          VSCE_PAT: ${{ secrets.VSCE_PAT }}
      - if: matrix.store == 'open-vsx'
        run: npx --yes ovsx@0.10 publish kro-analyzer.vsix
        env:
          OVSX_PAT: ${{ secrets.OVSX_PAT }}
      - if: matrix.store == 'npm'
        run: npm publish ./*.tgz
