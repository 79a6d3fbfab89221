# A job for each bundled server, then one matrix. .ci/split-and-merge runs the same commands on one machine.
name: Parity

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  list:
    runs-on: ubuntu-latest
    timeout-minutes: 10
    outputs:
      matrix: ${{ steps.list.outputs.matrix }}
      ids: ${{ steps.list.outputs.ids }}
    steps:
      - uses: actions/checkout@v6
        with: { persist-credentials: false }
      - id: list
        uses: ./
        with:
          command: list-implementations

  test:
    name: test ${{ matrix.server.id }}
    needs: list
    runs-on: ubuntu-latest
    timeout-minutes: 30
    strategy:
      fail-fast: false
      matrix:
        server: ${{ fromJSON(needs.list.outputs.matrix) }}
    steps:
      - uses: actions/checkout@v6
        with: { persist-credentials: false }
      - if: matrix.server.language == 'python'
        uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - if: matrix.server.language == 'go'
        uses: actions/setup-go@v6
        with:
          go-version-file: implementations/go/go.mod
          cache-dependency-path: implementations/go/go.sum
      - if: matrix.server.language == 'rust'
        run: rustup toolchain install stable --profile minimal --no-self-update && rustup default stable
      - uses: ./
        with:
          implementations: ${{ matrix.server.id }}
          artifact: job-${{ matrix.server.id }}
          summary: false

  merge:
    needs: [list, test]
    # A red job has results too, and a job without any must make this one red.
    if: ${{ !cancelled() }}
    runs-on: ubuntu-latest
    timeout-minutes: 10
    steps:
      - uses: actions/checkout@v6
        with: { persist-credentials: false }
      - uses: actions/download-artifact@v8
        with:
          pattern: job-*
          path: jobs
      - uses: ./
        with:
          command: merge
          files: jobs/**/results.json
          implementations: ${{ needs.list.outputs.ids }}
          artifact: dashboard
