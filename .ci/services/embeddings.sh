# A small real embeddings model, on ONNX Runtime.
# shellcheck shell=bash disable=SC2154 # `run` sets $tools

embeddings_dir=$tools/embeddings
embeddings_port=$(free_port)

if ! cmp --silent "${BASH_SOURCE[0]}" "$embeddings_dir/installed"; then
  python3 -m venv --clear "$embeddings_dir"
  "$embeddings_dir/bin/pip" install --quiet --disable-pip-version-check --no-compile \
    huggingface_hub==2.9.0 numpy==2.4.6 onnxruntime==1.32.0
  # It asks for an older huggingface_hub, which only its own downloads would use.
  "$embeddings_dir/bin/pip" install --quiet --disable-pip-version-check --no-deps tokenizers==0.22.1
  cp "${BASH_SOURCE[0]}" "$embeddings_dir/installed"
fi

start embeddings "$embeddings_dir/bin/python" .ci/model/embed.py "$embeddings_port"
await embeddings curl --fail --max-time 5 --noproxy '*' --data '{"input": ["ready"]}' "http://127.0.0.1:$embeddings_port/v1/embeddings"

export SKILLDRILL_TEST_EMBEDDINGS_URL=http://127.0.0.1:$embeddings_port/v1
