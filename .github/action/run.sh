#!/usr/bin/env bash
# Runs one verb and keeps its exit code for the last step, so that the comment is posted whatever the verdict.
set -euo pipefail

refuse() {
  echo "::error title=skilldrill::$1"
  exit 2
}

[[ $NO_MODEL =~ ^(auto|true|false)$ ]] || refuse "the input no-model must be auto, true or false"
[[ $UNMEASURED =~ ^(warn|fail)$ ]] || refuse "the input unmeasured must be warn or fail"
[[ $COMMENT =~ ^(true|false)$ ]] || refuse "the input comment must be true or false"

# A deleted fork has no name, and is a fork still.
fork=false
if [[ -n $PULL_REQUEST && $HEAD_REPOSITORY != "$GITHUB_REPOSITORY" ]] ||
  [[ $GITHUB_EVENT_NAME == workflow_run && $UPSTREAM_HEAD_REPOSITORY != "$GITHUB_REPOSITORY" ]]; then
  fork=true
fi
if [[ $fork == true && $GITHUB_EVENT_NAME != pull_request ]]; then
  refuse "a project's skills are code, and $GITHUB_EVENT_NAME could run a fork's with your secrets; use the pull_request event"
fi
keyless=$fork
if [[ -n $PULL_REQUEST && $GITHUB_ACTOR == 'dependabot[bot]' ]]; then
  keyless=true
fi

work=$(mktemp -d "$RUNNER_TEMP/skilldrill-XXXXXX")
# xargs splits at spaces and honours quotes, but expands nothing.
printf '%s %s\n' "$COMMAND" "$ARGS" | xargs printf '%s\0' >"$work/words" || refuse "the input args has an unmatched quote"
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
  [[ " ${words[*]}" != *" --out"[\ =]* ]] || refuse "the action sets --out itself; the output reports names the folder"
  words+=(--out "$work/reports")
  echo "reports=$work/reports" >>"$GITHUB_OUTPUT"
fi

cd -- "$DIRECTORY" 2>/dev/null || refuse "the input working-directory names no folder"
code=0
GITHUB_STEP_SUMMARY=$work/summary.md env -u BINARY -u COMMAND -u ARGS -u DIRECTORY -u COMMENT "$BINARY" "${words[@]}" || code=$?
echo "exit-code=$code" >>"$GITHUB_OUTPUT"

if [[ -s $work/summary.md ]]; then
  cat "$work/summary.md" >>"$GITHUB_STEP_SUMMARY"
  echo "summary=$work/summary.md" >>"$GITHUB_OUTPUT"
  # Without secrets, the token cannot write either.
  if [[ $COMMENT == true && -n $PULL_REQUEST && $keyless == false ]]; then
    echo "comment=true" >>"$GITHUB_OUTPUT"
  fi
fi
