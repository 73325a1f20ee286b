# For .github/workflows/ of an application with a vernier.yaml like the one beside this file.
# To approve what changed, download the artefact named screenshots, look, and run: vernier approve --all --from screenshots
name: Vernier

on: [push, pull_request]

permissions:
  contents: read

env:
  IMAGE_OF_VERNIER: registry.example.com/vernier:1 # where you pushed it

jobs:
  # Results rest on the files of the site, so every later job must have the same build.
  build:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with: {node-version: 22, cache: npm}
      - run: npm ci && npm run build
      - uses: actions/upload-artifact@v4
        with: {name: dist, path: dist, include-hidden-files: true}

  gate:
    needs: build
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2]
    env:
      VERNIER_SERVER: http://127.0.0.1:8787
      SHARD: ${{ matrix.shard }}
      SHARDS: ${{ strategy.job-total }}
    steps:
      - uses: actions/checkout@v4
        with: {lfs: true} # for baselines that are kept there
      - uses: actions/download-artifact@v4
        with: {name: dist, path: dist}
      # Under `services` it would have a network of its own. Here localhost is the job's, so it reaches a server that the job starts.
      - name: Start the service, and take the command line from its image
        run: |
          docker run --detach --name vernier --network host --memory 6g \
            --env VERNIER_LISTEN=127.0.0.1:8787 --env VERNIER_ALLOW=loopback --env VERNIER_NO_SANDBOX=true "$IMAGE_OF_VERNIER"
          docker cp --follow-link vernier:/usr/local/bin/vernier "$RUNNER_TEMP/vernier"
          echo "$RUNNER_TEMP" >>"$GITHUB_PATH"
          curl --silent --fail --retry 60 --retry-delay 1 --retry-all-errors "$VERNIER_SERVER/readyz" || { docker logs vernier; exit 1; }
      - run: vernier gate --shard "$SHARD/$SHARDS" --out "shard-$SHARD.json" --junit "shard-$SHARD.xml" --screenshots screenshots
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v4
        with:
          name: shard-${{ matrix.shard }}
          path: |
            shard-*
            screenshots

  # No shard speaks for the whole gate.
  verdict:
    needs: gate
    if: ${{ !cancelled() }}
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
        with: {lfs: true}
      - uses: actions/download-artifact@v4
        with: {name: dist, path: dist}
      - uses: actions/download-artifact@v4
        with: {pattern: shard-*, merge-multiple: true}
      - uses: actions/upload-artifact@v4
        with: {name: screenshots, path: screenshots, if-no-files-found: ignore}
      - name: Take the command line from the image
        run: |
          docker cp --follow-link "$(docker create "$IMAGE_OF_VERNIER"):/usr/local/bin/vernier" "$RUNNER_TEMP/vernier"
          echo "$RUNNER_TEMP" >>"$GITHUB_PATH"
      - run: vernier status --merge shard-*.json --markdown summary.md
      - if: ${{ !cancelled() }}
        run: cat summary.md >>"$GITHUB_STEP_SUMMARY"
