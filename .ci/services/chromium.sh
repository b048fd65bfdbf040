# Chromium, which the specs of the HTML pages start for themselves.
# shellcheck shell=bash

chromium_root=()
((EUID == 0)) || chromium_root=(sudo --non-interactive)

# Chrome does as well, and many CI images have it.
if ! SKILLDRILL_TEST_CHROMIUM=$(command -v google-chrome || command -v chromium); then
  "${chromium_root[@]}" apt-get update -qq
  "${chromium_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -qq --yes --no-install-recommends chromium fonts-dejavu-core
  SKILLDRILL_TEST_CHROMIUM=$(command -v chromium)
fi

export SKILLDRILL_TEST_CHROMIUM
