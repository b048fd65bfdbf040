name: skilldrill
description: Tells whether a skill change or a model upgrade broke your agent.
branding: {icon: check-circle, color: blue}

inputs:
  command:
    description: The verb, such as run, drill, skill status or skill promote.
    default: run
  args:
    description: More arguments. Quotes group words, and nothing is expanded.
    default: ""
  working-directory:
    description: The project's folder.
    default: .
  base:
    description: What to compare with. Either auto, for the base of the pull request, or a branch, tag or commit.
    default: ""
  accept-label:
    description: The label that a person sets to accept dropped cases or loosened gates. It counts for the run it starts.
    default: skilldrill-accept
  no-model:
    description: true, false or auto. With auto, a pull request from a fork or from Dependabot, which gets no key, runs the offline checks only.
    default: auto
  unmeasured:
    description: warn or fail, for when the model was not measured and nothing that it sees has changed.
    default: warn
  comment:
    description: "true or false. Keeps the report as one comment on the pull request, given `pull-requests: write`."
    default: "true"
  comment-key:
    description: Tells apart the comments of a matrix's jobs.
    default: ""
  token:
    description: For the comment, the download and the base. The step that runs the project never gets it.
    default: ${{ github.token }}
  binary:
    description: A skilldrill to use, in place of the action's own version.
    default: ""

outputs:
  verdict:
    description: pass, fail or inconclusive. Empty after bad input, and for a verb that runs no cases.
    value: ${{ steps.run.outputs.verdict }}
  exit-code:
    description: 0 pass, 1 a gate failed, 2 bad input, 3 could not measure.
    value: ${{ steps.run.outputs.exit-code }}
  reports:
    description: The folder with every report and the record.
    value: ${{ steps.prepare.outputs.reports }}

# Inputs reach a script only through env, so none can become code.
runs:
  using: composite
  steps:
    - id: find
      name: Find skilldrill
      shell: bash
      env:
        BINARY: ${{ inputs.binary }}
        REF: ${{ github.action_ref }}
        REPOSITORY: ${{ github.action_repository }}
        GH_TOKEN: ${{ inputs.token }}
        GH_ENTERPRISE_TOKEN: ${{ inputs.token }}
      run: bash "$GITHUB_ACTION_PATH/.github/action/find.sh"
    - if: steps.find.outputs.build == 'true'
      uses: actions/setup-go@v6
      with:
        go-version: "1.26"
        cache: false
    - id: build
      name: Build skilldrill
      if: steps.find.outputs.build == 'true'
      shell: bash
      env:
        BINARY: ${{ steps.find.outputs.binary }}
      run: CGO_ENABLED=0 GOWORK=off go build -C "$GITHUB_ACTION_PATH" -trimpath -buildvcs=false -o "$BINARY" ./cmd/skilldrill
    - id: prepare
      name: Prepare the command
      shell: bash
      env:
        COMMAND: ${{ inputs.command }}
        ARGS: ${{ inputs.args }}
        DIRECTORY: ${{ inputs.working-directory }}
        NO_MODEL: ${{ inputs.no-model }}
        UNMEASURED: ${{ inputs.unmeasured }}
        COMMENT: ${{ inputs.comment }}
        PULL_REQUEST: ${{ github.event.pull_request.number }}
        HEAD_REPOSITORY: ${{ github.event.pull_request.head.repo.full_name }}
        UPSTREAM_HEAD_REPOSITORY: ${{ github.event.workflow_run.head_repository.full_name }}
        BASE: ${{ inputs.base }}
        BASE_BRANCH: ${{ github.event.pull_request.base.ref }}
        HEAD_SHA: ${{ github.event.pull_request.head.sha }}
        TOKEN: ${{ inputs.token }}
        ACCEPT_LABEL: ${{ inputs.accept-label }}
        EVENT_ACTION: ${{ github.event.action }}
        EVENT_LABEL: ${{ github.event.label.name }}
        SENDER_TYPE: ${{ github.event.sender.type }}
      run: bash "$GITHUB_ACTION_PATH/.github/action/prepare.sh"
    - id: run
      name: Run skilldrill
      shell: bash
      env:
        BINARY: ${{ steps.find.outputs.binary }}
        WORK: ${{ steps.prepare.outputs.work }}
        DIRECTORY: ${{ inputs.working-directory }}
        MAY_COMMENT: ${{ steps.prepare.outputs.comment }}
        ACCEPTABLE: ${{ steps.prepare.outputs.acceptable }}
        ACCEPT_LABEL: ${{ inputs.accept-label }}
      run: bash "$GITHUB_ACTION_PATH/.github/action/run.sh"
    - id: comment
      name: Comment on the pull request
      if: steps.run.outputs.comment == 'true'
      shell: bash
      env:
        BINARY: ${{ steps.find.outputs.binary }}
        SUMMARY: ${{ steps.run.outputs.summary }}
        PULL_REQUEST: ${{ github.event.pull_request.number }}
        COMMAND: ${{ inputs.command }}
        DIRECTORY: ${{ inputs.working-directory }}
        KEY: ${{ inputs.comment-key }}
        GH_TOKEN: ${{ inputs.token }}
        GH_ENTERPRISE_TOKEN: ${{ inputs.token }}
        SKILLDRILL_GITHUB: "off"
      run: |
        export GH_HOST=${GH_HOST:-${GITHUB_SERVER_URL#*://}} # gh would otherwise ask github.com
        "$BINARY" comment "$SUMMARY" --pr "$PULL_REQUEST" --key "$GITHUB_WORKFLOW/$GITHUB_JOB/$COMMAND/$DIRECTORY/$KEY" ||
          echo "::warning title=skilldrill::no comment was posted; it needs gh and the permission pull-requests: write"
    - id: verdict
      name: Give the verdict
      shell: bash
      env:
        CODE: ${{ steps.run.outputs.exit-code }}
        ONLY_UNMEASURED: ${{ steps.run.outputs.only-unmeasured }}
        UNMEASURED: ${{ inputs.unmeasured }}
      run: |
        if [[ $CODE == 0 && $ONLY_UNMEASURED == true && $UNMEASURED == fail ]]; then
          echo "::error title=skilldrill::the model was not measured, and the input unmeasured is fail"
          exit 3
        fi
        exit "$CODE"
