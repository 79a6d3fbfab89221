name: mcp-rigor
description: Run the same specs on every implementation of an MCP server, and compare the answers.
branding: { icon: grid, color: blue }

inputs:
  command:
    description: test, merge, report, validate, diff, explore, conformance or list-implementations.
    default: test
  config:
    description: The registry. By default, mcp-rigor.yaml, then configs/implementations.yaml.
  implementations:
    description: Ids, separated by spaces or commas. For merge, those that must be there.
  against:
    description: >-
      For test, diff and explore. auto compares a pull request with its base where the registry has one server. base does so
      with any number, and none never. Anything else is passed to --against.
    default: auto
  files:
    description: For merge and report, the results.json files. One path or glob a line.
  args:
    description: More arguments, split like a shell line. Nothing in them is expanded or run.
  output-dir:
    description: Where the reports go.
    default: test-results
  working-directory:
    description: The folder that the command runs in, and that the other paths start at.
    default: .
  summary:
    description: Whether summary.md goes into the job summary.
    default: "true"
  artifact:
    description: Uploads the output folder under this name. Without it nothing is uploaded.

outputs:
  exit-code:
    description: The command's exit code. The step fails unless it is 0.
    value: ${{ steps.run.outputs.exit-code }}
  reports:
    description: The full path of the output folder. Empty where the command wrote no reports.
    value: ${{ steps.run.outputs.reports }}
  matrix:
    description: From list-implementations, the enabled entries as a JSON array for strategy.matrix.
    value: ${{ steps.run.outputs.matrix }}
  ids:
    description: From list-implementations, their ids, separated by commas.
    value: ${{ steps.run.outputs.ids }}

runs:
  using: composite
  steps:
    - name: Build mcp-rigor from the action's checkout
      shell: bash
      env:
        npm_config_ignore_scripts: "true"
      run: |
        cd "$GITHUB_ACTION_PATH"
        if ! node -e 'process.exit(parseInt(process.versions.node) >= 20 ? 0 : 1)'; then
          echo "::error title=mcp-rigor::It needs Node 20 or later. Put actions/setup-node before this step."
          exit 2
        fi
        node scripts/install.mjs
        node scripts/build.mjs

    - name: Name the cache of the search
      id: corpus-place
      if: ${{ inputs.command == 'explore' }}
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        RIGOR_OUTPUT_DIR: ${{ inputs.output-dir }}
        RIGOR_SEARCH: ${{ toJSON(inputs) }} ${{ github.workflow }} ${{ github.job }} ${{ strategy.job-index }}
      run: exec node "$GITHUB_ACTION_PATH/scripts/corpus-cache.mjs"

    - name: Restore what the last search learnt
      id: corpus
      if: ${{ inputs.command == 'explore' }}
      uses: actions/cache/restore@v5
      with:
        path: ${{ steps.corpus-place.outputs.path }}
        key: ${{ steps.corpus-place.outputs.prefix }}${{ github.run_id }}-${{ github.run_attempt }}
        restore-keys: ${{ steps.corpus-place.outputs.prefix }}

    - name: Run mcp-rigor
      id: run
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        RIGOR_COMMAND: ${{ inputs.command }}
        RIGOR_CONFIG: ${{ inputs.config }}
        RIGOR_IMPLEMENTATIONS: ${{ inputs.implementations }}
        RIGOR_AGAINST: ${{ inputs.against }}
        RIGOR_FILES: ${{ inputs.files }}
        RIGOR_ARGS: ${{ inputs.args }}
        RIGOR_OUTPUT_DIR: ${{ inputs.output-dir }}
        RIGOR_SUMMARY: ${{ inputs.summary }}
      run: exec node "$GITHUB_ACTION_PATH/scripts/action.mjs"

    # A search that fails has learnt the most, and actions/cache itself saves only after a green job.
    - name: Keep what this search learnt
      if: ${{ !cancelled() && inputs.command == 'explore' && steps.run.outputs.reports != '' }}
      uses: actions/cache/save@v5
      with:
        path: ${{ steps.corpus-place.outputs.path }}
        key: ${{ steps.corpus.outputs.cache-primary-key }}

    - name: Upload the reports
      if: ${{ !cancelled() && inputs.artifact != '' && steps.run.outputs.reports != '' }}
      uses: actions/upload-artifact@v7
      with:
        name: ${{ inputs.artifact }}
        path: ${{ steps.run.outputs.reports }}
        overwrite: true
        if-no-files-found: error
