# Firefox, which the specs of the HTML pages start for themselves and drive over WebDriver BiDi.
# shellcheck shell=bash

firefox_root=()
((EUID == 0)) || firefox_root=(sudo --non-interactive)

# Debian calls it firefox-esr, and many CI images have it as firefox.
if ! SKILLDRILL_TEST_FIREFOX=$(command -v firefox-esr || command -v firefox); then
  "${firefox_root[@]}" apt-get update -qq
  "${firefox_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -qq --yes --no-install-recommends firefox-esr
  SKILLDRILL_TEST_FIREFOX=$(command -v firefox-esr)
fi

export SKILLDRILL_TEST_FIREFOX
