name: asymmetry
description: Finds where an Agent Skill hangs, guesses or goes quietly wrong when run unattended.
branding:
  icon: user-x
  color: purple

inputs:
  paths:
    description: Files or folders to check, one on each line.
    default: "."
  fail-on:
    description: blocked, critical, warning or never. By default the configuration's, else critical.
    default: ""
  min-score:
    description: Fail a skill that scores less than this, from 0 to 10.
    default: ""
  since:
    description: Check only the skills affected since this git ref. Check out with fetch-depth 0.
    default: ""
  diff:
    description: Make the job summary what changed since this git ref. Check out with fetch-depth 0.
    default: ""
  diff-args:
    description: More options for `asymmetry diff`, separated by spaces.
    default: ""
  sarif-file:
    description: Also write SARIF to this file.
    default: ""
  args:
    description: More options for `asymmetry check`, separated by spaces.
    default: ""
  python-version:
    description: The Python that runs asymmetry. The job's own Python is left as it is.
    default: "3.12"

outputs:
  exit-code:
    description: 0 passed, 1 a gate failed, 2 bad usage or an input that could not be read.
    value: ${{ steps.check.outputs.exit-code }}

runs:
  using: composite
  steps:
    - id: python
      uses: actions/setup-python@v6
      with:
        python-version: ${{ inputs.python-version }}
        update-environment: false

    - id: install
      name: Install asymmetry
      shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
      run: |
        venv="$RUNNER_TEMP/asymmetry"
        "$PYTHON" -m venv "$venv"
        bin="$venv/bin"
        [ -d "$bin" ] || bin="$venv/Scripts"
        "$bin/python" -m pip install --quiet --disable-pip-version-check "$GITHUB_ACTION_PATH"
        echo "command=$bin/asymmetry" >> "$GITHUB_OUTPUT"

    - id: check
      name: Check the skills
      shell: bash
      # Inputs reach the script as variables, so that none is ever read as shell.
      env:
        ASYMMETRY: ${{ steps.install.outputs.command }}
        PATHS: ${{ inputs.paths }}
        FAIL_ON: ${{ inputs.fail-on }}
        MIN_SCORE: ${{ inputs.min-score }}
        SINCE: ${{ inputs.since }}
        DIFF: ${{ inputs.diff }}
        DIFF_ARGS: ${{ inputs.diff-args }}
        SARIF_FILE: ${{ inputs.sarif-file }}
        ARGS: ${{ inputs.args }}
      run: |
        summary="$RUNNER_TEMP/asymmetry-summary.md"
        rm -f "$summary"
        command=("$ASYMMETRY" check --format github --also "markdown=$summary")
        [ -z "$FAIL_ON" ] || command+=(--fail-on "$FAIL_ON")
        [ -z "$MIN_SCORE" ] || command+=(--min-score "$MIN_SCORE")
        [ -z "$SINCE" ] || command+=(--since "$SINCE")
        [ -z "$SARIF_FILE" ] || command+=(--also "sarif=$SARIF_FILE")
        read -ra words <<< "${ARGS//$'\n'/ }"
        paths=()
        while read -r path; do
          [ -z "$path" ] || paths+=("$path")
        done <<< "$PATHS"

        code=0
        "${command[@]}" ${words[@]+"${words[@]}"} -- ${paths[@]+"${paths[@]}"} || code=$?
        if [ -n "$DIFF" ]; then
          read -ra words <<< "${DIFF_ARGS//$'\n'/ }"
          diff_code=0
          "$ASYMMETRY" diff --output "$summary" ${words[@]+"${words[@]}"} \
            -- "$DIFF" ${paths[@]+"${paths[@]}"} || diff_code=$?
          [ "$FAIL_ON" != never ] || [ "$diff_code" != 1 ] || diff_code=0
          [ "$diff_code" -le "$code" ] || code=$diff_code
        fi
        # GitHub drops a job summary of more than 1 MiB.
        [ ! -f "$summary" ] || head -c 1000000 "$summary" >> "$GITHUB_STEP_SUMMARY"
        echo "exit-code=$code" >> "$GITHUB_OUTPUT"
        exit "$code"
