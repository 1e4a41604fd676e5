name: Rehearse
description: Sweeps an agent's suite, and stops the pull request that makes the agent worse.
branding: { icon: check-circle, color: blue }

inputs:
  suite:
    description: The suite's folder.
    default: .
  baseline:
    description: The baseline's file. By default, rehearse.baseline.json in the suite's folder.
  confirm:
    description: Play doubtful tasks again before deciding.
    default: "true"
  max-cost:
    description: The most dollars that this job may spend.
  max-calls:
    description: The most requests that this job may send to models.
  args:
    description: More flags for "rehearse sweep", split at spaces.
  shard:
    description: Play only this part, such as 1/4, and leave the gate to a job with "merge".
  merge:
    description: Gate on the shards of earlier jobs, in place of a sweep.
    default: "false"
  name:
    description: Tells two uses of one suite apart, each with its own comment, cache and shards.
  token:
    description: Writes the comment. With an empty one there is none.
    default: ${{ github.token }}

outputs:
  exit-code:
    description: 0 passed, 1 failed, 2 bad input or set-up, 3 undecided.
    value: ${{ steps.gate.outputs.exit-code }}

# Values reach a script only through "env", since a shell would obey what is pasted into "run".
runs:
  using: composite
  steps:
    - name: Build Rehearse
      shell: bash
      run: cd "$GITHUB_ACTION_PATH" && npm run --silent build -- --action

    - name: Read the inputs
      id: plan
      shell: bash
      run: node "$GITHUB_ACTION_PATH/dist/action.js" plan
      env:
        INPUT_SUITE: ${{ inputs.suite }}
        INPUT_BASELINE: ${{ inputs.baseline }}
        INPUT_CONFIRM: ${{ inputs.confirm }}
        INPUT_MAX_COST: ${{ inputs.max-cost }}
        INPUT_MAX_CALLS: ${{ inputs.max-calls }}
        INPUT_ARGS: ${{ inputs.args }}
        INPUT_SHARD: ${{ inputs.shard }}
        INPUT_MERGE: ${{ inputs.merge }}
        INPUT_NAME: ${{ inputs.name }}

    - name: Restore the cache
      if: steps.plan.outputs.cache != ''
      uses: actions/cache/restore@v5
      with:
        path: ${{ steps.plan.outputs.cache }}
        key: ${{ steps.plan.outputs.cache-key }}
        restore-keys: ${{ steps.plan.outputs.restore-keys }}

    # The gate names a shard that did not arrive.
    - name: Download the shards
      if: steps.plan.outputs.shards != ''
      continue-on-error: true
      uses: actions/download-artifact@v7
      with:
        pattern: ${{ steps.plan.outputs.shards }}
        path: ${{ steps.plan.outputs.downloads }}

    - name: Sweep and gate
      id: gate
      shell: bash
      run: exec node "$GITHUB_ACTION_PATH/dist/action.js" gate
      env:
        REHEARSE_JOB: ${{ steps.plan.outputs.job }}

    - name: Save the cache
      if: always() && steps.plan.outputs.cache != ''
      uses: actions/cache/save@v5
      with:
        path: ${{ steps.plan.outputs.cache }}
        key: ${{ steps.plan.outputs.cache-key }}

    - name: Upload the run
      if: always() && steps.gate.outputs.run != ''
      continue-on-error: true
      uses: actions/upload-artifact@v6
      with:
        name: ${{ steps.plan.outputs.artifact }}
        path: ${{ steps.gate.outputs.run }}
        overwrite: true

    # The one step that has the token runs nothing of the suite's.
    - name: Update the comment
      if: ${{ !cancelled() && steps.gate.outputs.comment != '' && inputs.token != '' }}
      shell: bash
      run: node "$GITHUB_ACTION_PATH/dist/action.js" comment
      env:
        REHEARSE_JOB: ${{ steps.plan.outputs.job }}
        REHEARSE_COMMENT: ${{ steps.gate.outputs.comment }}
        REHEARSE_TOKEN: ${{ inputs.token }}
