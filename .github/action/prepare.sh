#!/usr/bin/env bash
# Checks the inputs and writes the command's words for run.sh. It has the token, so it runs none of the project's code.
set -euo pipefail

refuse() {
  echo "::error title=skilldrill::$1"
  exit 2
}

# has tells whether the command has a flag that matches a pattern.
has() {
  local word
  for word in "${words[@]}"; do
    if [[ $word =~ ^--($1)(=|$) ]]; then return 0; fi
  done
  return 1
}

# accepted tells whether a person has just set the label. One that is merely there may be older than the last push.
accepted() (
  shopt -s nocasematch # as GitHub compares labels
  [[ -n $PULL_REQUEST && $EVENT_ACTION == labeled && $SENDER_TYPE == User && $EVENT_LABEL == "$ACCEPT_LABEL" ]]
)

# shellcheck source=.github/action/base.sh
source "$GITHUB_ACTION_PATH/.github/action/base.sh"

[[ $NO_MODEL =~ ^(auto|true|false)$ ]] || refuse "the input no-model must be auto, true or false"
[[ $UNMEASURED =~ ^(warn|fail)$ ]] || refuse "the input unmeasured must be warn or fail"
[[ $COMMENT =~ ^(true|false)$ ]] || refuse "the input comment must be true or false"
[[ -n $ACCEPT_LABEL ]] || refuse "the input accept-label is empty"
cd -- "$DIRECTORY" 2>/dev/null || refuse "the input working-directory names no folder"

# A deleted fork has no name, and is a fork still.
fork=false
if [[ -n $PULL_REQUEST && $HEAD_REPOSITORY != "$GITHUB_REPOSITORY" ]] ||
  [[ $GITHUB_EVENT_NAME == workflow_run && $UPSTREAM_HEAD_REPOSITORY != "$GITHUB_REPOSITORY" ]]; then
  fork=true
fi
if [[ $fork == true && $GITHUB_EVENT_NAME != pull_request ]]; then
  refuse "skills are code, and $GITHUB_EVENT_NAME could run a fork's with your secrets; use the pull_request event"
fi
keyless=$fork
if [[ -n $PULL_REQUEST && $GITHUB_ACTOR == 'dependabot[bot]' ]]; then
  keyless=true
fi
# Without secrets, the token cannot write either.
if [[ $COMMENT == true && -n $PULL_REQUEST && $keyless == false ]]; then
  echo "comment=true" >>"$GITHUB_OUTPUT"
fi

work=$(mktemp -d "$RUNNER_TEMP/skilldrill-XXXXXX")
# xargs splits at spaces and honours quotes, but expands nothing.
printf '%s %s\n' "$COMMAND" "$ARGS" | xargs printf '%s\0' >"$work/words" ||
  refuse "the input args has an unmatched quote"
words=()
while IFS= read -r -d '' word; do
  words+=("$word")
done <"$work/words"
[[ -n ${words[0]:-} ]] || refuse "the input command is empty"

verb=${words[0]}
[[ $verb != skill ]] || verb="skill ${words[1]:-}"
if [[ $verb =~ ^(run|skill\ test)$ ]] && [[ $NO_MODEL == true || $NO_MODEL == auto && $keyless == true ]]; then
  words+=(--no-model)
fi
if [[ $verb =~ ^(run|drill|report|compare|merge|skill\ test)$ ]]; then
  ! has out || refuse "the action sets --out itself; the output reports names the folder"
  words+=(--out "$work/reports")
  echo "reports=$work/reports" >>"$GITHUB_OUTPUT"
fi

[[ -z $BASE || $verb == run ]] || refuse "the input base is only for the command run"
! has base || refuse "give --base as the input base, so that the action fetches it and reads the label"
# Only the base can show that a pull request changes nothing for the model that is left out.
if [[ -z $BASE && $verb == run ]] && has no-model && ! has 'changed|shard|fault|save-baseline'; then
  BASE=auto
fi
if [[ -n $BASE ]] && [[ $BASE != auto || -n $PULL_REQUEST ]]; then
  ! has accept || refuse "--accept in args would accept every change; a person accepts one with the label"
  find_base
  words+=(--base "$base_name")
  if accepted; then
    words+=(--accept)
  elif [[ -n $PULL_REQUEST ]]; then
    echo "acceptable=true" >>"$GITHUB_OUTPUT"
  fi
fi

printf '%s\0' "${words[@]}" >"$work/words"
echo "work=$work" >>"$GITHUB_OUTPUT"
