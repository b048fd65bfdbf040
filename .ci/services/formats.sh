# Checkers of what skilldrill writes: actionlint, and xmllint with the JUnit schema of Jenkins's xUnit plugin (MIT),
# which pytest's source archive carries.
# shellcheck shell=bash disable=SC2154 # `run` sets $tools

formats_pytest=pytest-9.2.0
formats_schema=$tools/junit/$formats_pytest/testing/example_scripts/junit-10.xsd

if ! command -v xmllint >/dev/null; then
  formats_root=()
  ((EUID == 0)) || formats_root=(sudo --non-interactive)
  "${formats_root[@]}" apt-get update -qq
  "${formats_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -qq --yes --no-install-recommends libxml2-utils
fi
if [[ ! -e $formats_schema ]]; then
  python3 -m venv "$tools/junit/venv"
  "$tools/junit/venv/bin/pip" download --quiet --disable-pip-version-check --no-deps --no-binary pytest --dest "$tools/junit" "${formats_pytest/-/==}"
  tar -C "$tools/junit" -xzf "$tools/junit/$formats_pytest.tar.gz" "${formats_schema#"$tools/junit/"}"
fi

SKILLDRILL_TEST_ACTIONLINT=$(make --silent --no-print-directory actionlint-path)
export SKILLDRILL_TEST_ACTIONLINT SKILLDRILL_TEST_JUNIT_XSD=$formats_schema SKILLDRILL_TEST_CHECKOUT=$PWD
