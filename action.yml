name: cyclecast
description: Records benchmarks before and after a change, and fails if their cycles rise.

inputs:
  build:
    description: Shell commands that build the benchmarks. They run at the top of each version's tree.
    required: true
  benchmarks:
    description: "One benchmark on each line, as NAME: COMMAND."
    required: true
  mcpu:
    description: The CPU to predict for, as `cyclecast cpus` names it.
    required: true
  fail-above:
    description: The step fails if a benchmark's cycles rise by more percent. If empty, it only reports.
    default: "10"
  diff-options:
    description: More options for `cyclecast diff`, separated by blanks.
    default: ""
  base:
    description: The commit to compare with. For a pull request, the default is the merge commit's first parent.
    default: ""
  cyclecast:
    description: The path of an installed cyclecast. By default the Action builds its own.
    default: ""

outputs:
  report:
    description: The path of the report, in Markdown that fits in a comment.
    value: ${{ steps.compare.outputs.report }}

runs:
  using: composite
  steps:
    - id: compare
      shell: bash
      run: '"$GITHUB_ACTION_PATH/action/run"'
      env:
        INPUT_BUILD: ${{ inputs.build }}
        INPUT_BENCHMARKS: ${{ inputs.benchmarks }}
        INPUT_MCPU: ${{ inputs.mcpu }}
        INPUT_FAIL_ABOVE: ${{ inputs.fail-above }}
        INPUT_DIFF_OPTIONS: ${{ inputs.diff-options }}
        INPUT_BASE: ${{ inputs.base }}
        INPUT_CYCLECAST: ${{ inputs.cyclecast }}
        BEFORE_PUSH: ${{ github.event.before }}
        MERGE_QUEUE_BASE: ${{ github.event.merge_group.base_sha }}
