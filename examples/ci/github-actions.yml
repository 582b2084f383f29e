# Copy to .github/workflows/. It expects faultdrill.yaml at the top of your repository, and a repository variable,
# FAULTDRILL_DEB_URL, that says where you keep the .deb that CPack built.
name: faultdrill
on: [push, pull_request]
permissions:
  contents: read
env:
  FAULTDRILL_DEB_URL: ${{ vars.FAULTDRILL_DEB_URL }}
  INSTALL: >-
    apt-get update && apt-get install -y ca-certificates curl &&
    curl -fsSLo /tmp/faultdrill.deb "$FAULTDRILL_DEB_URL" && apt-get install -y /tmp/faultdrill.deb

jobs:
  drill:
    runs-on: ubuntu-latest
    # Any Debian 12 image that can run your stack.
    container: node:22-bookworm
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3, 4]
    steps:
      - uses: actions/checkout@v4
      - run: sh -c "$INSTALL"
      - run: npm ci
      # The verdict is the next job's to give. Only a shard that could not run, status 2, fails here.
      - run: |
          faultdrill run --shard ${{ matrix.shard }}/${{ strategy.job-total }} \
            --seed ${{ github.run_number }} --out histories || status=$?
          case "${status:-0}" in 0 | 1 | 3) ;; *) exit "$status" ;; esac
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: histories-${{ matrix.shard }}
          path: histories
          overwrite: true

  verdict:
    needs: drill
    if: ${{ !cancelled() }}
    runs-on: ubuntu-latest
    container: debian:12
    steps:
      - run: sh -c "$INSTALL"
      - uses: actions/download-artifact@v4
        with:
          pattern: histories-*
          path: histories
      # A missing shard is an error.
      - run: >-
          faultdrill check histories --junit reports/junit.xml --html reports/report.html
          --markdown "$GITHUB_STEP_SUMMARY"
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: reports
          path: reports
          overwrite: true
