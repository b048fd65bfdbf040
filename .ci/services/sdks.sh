# The SDKs of examples/agents, for the specs that run one on the real model, and under drills.
# shellcheck shell=bash disable=SC2154 # `run` sets $tools

make --silent --no-print-directory "$tools/sdks/installed"
export SKILLDRILL_TEST_SDKS=$tools/sdks
