# llama.cpp's server, with a small real model that calls tools.
# shellcheck shell=bash disable=SC2154 # `run` sets $tools

llama_model=$tools/models/smollm2-360m-q8_0.gguf
llama_port=$(free_port)

.ci/model/prepare HuggingFaceTB/SmolLM2-360M-Instruct Q8_0 "$llama_model"
# A cut-off reply is an error, so the model gets room to ramble.
# Other specs share the cores, so its threads sleep where they would spin.
start llama env OMP_WAIT_POLICY=passive .ci/model/serve "$llama_model" "$llama_port" --n-predict 512 --poll 0
await llama curl --fail --max-time 5 --noproxy '*' "http://127.0.0.1:$llama_port/health"

export SKILLDRILL_TEST_LLAMA_URL=http://127.0.0.1:$llama_port/v1
