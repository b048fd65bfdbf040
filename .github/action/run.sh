#!/usr/bin/env bash
# Runs one verb and keeps its exit code for the last step, so that the comment is posted whatever the verdict.
set -euo pipefail

words=()
while IFS= read -r -d '' word; do
  words+=("$word")
done <"$WORK/words"

cd -- "$DIRECTORY"
summary=$WORK/summary.md
code=0
GITHUB_STEP_SUMMARY=$summary env -u BINARY -u WORK -u DIRECTORY -u MAY_COMMENT -u ACCEPTABLE -u ACCEPT_LABEL \
  "$BINARY" "${words[@]}" || code=$?
echo "exit-code=$code" >>"$GITHUB_OUTPUT"

if [[ -s $summary ]]; then
  if [[ $ACCEPTABLE == true && $code == 1 ]] && grep -qF -e --accept "$summary"; then
    printf "\nHere a person accepts by setting the label \`%s\`. It counts for one run: %s\n" "$ACCEPT_LABEL" \
      "if it is already set, remove it and set it again." | tee -a "$summary"
  fi
  cat "$summary" >>"$GITHUB_STEP_SUMMARY"
  echo "summary=$summary" >>"$GITHUB_OUTPUT"
  echo "comment=$MAY_COMMENT" >>"$GITHUB_OUTPUT"
fi
