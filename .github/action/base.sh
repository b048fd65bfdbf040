# Finds the commit for --base, and fetches it if the checkout lacks it. prepare.sh sources this file.
# shellcheck shell=bash

# The name is fixed, so that args can give it to --changed as well.
base_name=skilldrill/base

# fetch gets a ref into FETCH_HEAD. The first argument is the option for a shallow checkout; a full one stays full.
fetch() {
  local options=(--quiet --no-tags --no-recurse-submodules) header=http.$GITHUB_SERVER_URL/.extraheader login
  if [[ $(git rev-parse --is-shallow-repository) == true ]]; then
    options+=("$1")
  fi
  shift
  login=$(printf 'x-access-token:%s' "$TOKEN" | base64 | tr -d '\n')
  # The token goes only to the job's own server, and into no file. The empty value drops a header that checkout kept.
  AUTHORIZATION="Authorization: basic $login" GIT_TERMINAL_PROMPT=0 \
    git -c "$header=" --config-env "$header=AUTHORIZATION" fetch "${options[@]}" --end-of-options origin "$@" ||
    refuse "the base could not be fetched; check the input base, and that the token has contents: read"
}

commit_of() {
  git rev-parse --verify --quiet --end-of-options "$1^{commit}"
}

# find_base points base_name at the commit that BASE stands for.
find_base() {
  local ref=$BASE parents
  git rev-parse --git-dir >/dev/null || refuse "comparing with the base needs a git checkout"
  if [[ $ref == auto ]]; then
    # Only the commit's own text names its parents in a shallow checkout.
    parents=$(git cat-file commit HEAD | sed -n '/^$/,$d; s/^parent //p')
    if [[ $parents == *$'\n'"$HEAD_SHA" ]]; then
      # This is GitHub's trial merge. The event's base.sha can be older than what it merged into.
      ref=${parents%%$'\n'*}
    else
      fetch --unshallow "refs/heads/$BASE_BRANCH" "$(git rev-parse HEAD)"
      ref=$(git merge-base HEAD "$(commit_of FETCH_HEAD)") || refuse "the checkout shares no commit with its base"
    fi
  fi
  if ! commit_of "$ref" >/dev/null; then
    [[ $ref =~ ^[^-+:][^:]*$ ]] || refuse "the input base must be auto, a branch, a tag or a commit"
    fetch --depth=1 "${ref#origin/}"
    ref=FETCH_HEAD
  fi
  git update-ref "refs/$base_name" "$(commit_of "$ref")"
  echo "$base_name is $(commit_of "$base_name")"
}
