# Publishes a tag such as v1.2.3. CONTRIBUTING.md says what each store needs first.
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
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          node-version: 24
      - name: The tag is the package's version
        run: test "$GITHUB_REF_NAME" = "v$(node -p 'require("./package.json").version')"
      - run: npm test
      # This is the one place that sets the repository's URL. From it, vsce makes the README's links and images absolute.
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
    # Azure and npm trust this name, where a tag's would change with each release.
    environment: release
    permissions:
      contents: write
      id-token: write
    strategy:
      fail-fast: false
      matrix:
        store: [marketplace, open-vsx, npm, github]
    steps:
      - uses: actions/setup-node@v5
        with:
          node-version: 24
      - uses: actions/download-artifact@v4
        with:
          name: packages
      - if: matrix.store == 'marketplace'
        uses: azure/login@v2
        with:
          client-id: ${{ vars.AZURE_CLIENT_ID }}
          tenant-id: ${{ vars.AZURE_TENANT_ID }}
          allow-no-subscriptions: true
      - if: matrix.store == 'marketplace'
        run: npx --yes @vscode/vsce@3 publish --azure-credential --packagePath kro-analyzer.vsix
      - if: matrix.store == 'open-vsx'
        run: npx --yes ovsx@0.10 publish kro-analyzer.vsix
        env:
          OVSX_PAT: ${{ secrets.OVSX_PAT }}
      - if: matrix.store == 'npm'
        run: npm publish ./*.tgz
      - if: matrix.store == 'github'
        run: gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --generate-notes ./*.vsix ./*.tgz
        env:
          GH_TOKEN: ${{ github.token }}
