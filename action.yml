name: kro-analyzer
description: Check kro ResourceGraphDefinitions, and plan what a change does to their instances.
branding:
  icon: check-circle
  color: blue
inputs:
  command:
    description: "`check` puts findings on the lines of a pull request. `plan` writes the plan to the job's summary."
    default: check
  paths:
    description: The files and folders to work on, one a line.
    default: .
  against:
    description: The git ref to compare with. It must have been fetched. `plan` needs it.
    default: ""
  fail-on:
    description: For `check`, `error` or `warning`. For `plan`, actions such as `delete,refused`.
    default: ""
  args:
    description: More arguments, one a line, such as `--catalog=default`.
    default: ""
outputs:
  plan:
    description: The path of the plan as Markdown, for a pull request comment.
    value: ${{ steps.run.outputs.plan }}
runs:
  using: composite
  steps:
    - name: Build kro-analyzer
      shell: bash
      # The npm package comes built, and a checkout of the repository does not.
      run: test -f "$GITHUB_ACTION_PATH/dist/cli.js" || node "$GITHUB_ACTION_PATH/scripts/setup.mjs"
    - id: run
      name: Run kro-analyzer
      shell: bash
      # Inputs go through the environment, so that none is ever read as a command.
      env:
        COMMAND: ${{ inputs.command }}
        PATHS: ${{ inputs.paths }}
        AGAINST: ${{ inputs.against }}
        FAIL_ON: ${{ inputs.fail-on }}
        ARGS: ${{ inputs.args }}
      run: |
        arguments=(${AGAINST:+"--against=$AGAINST"} ${FAIL_ON:+"--fail-on=$FAIL_ON"})
        while read -r line; do
          if [[ -n $line ]]; then arguments+=("$line"); fi
        done <<<"$ARGS"$'\n--\n'"$PATHS"
        cli=$GITHUB_ACTION_PATH/dist/cli.js
        case $COMMAND in
          check) node "$cli" check --format github "${arguments[@]}" ;;
          plan)
            plan=$(mktemp "$RUNNER_TEMP/kro-plan.XXXXXX")
            echo "plan=$plan" >>"$GITHUB_OUTPUT"
            node "$cli" plan --format markdown "${arguments[@]}" | tee "$plan" >>"$GITHUB_STEP_SUMMARY"
            ;;
          *) echo "::error::The input command must be check or plan." && exit 2 ;;
        esac
