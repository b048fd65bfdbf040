"""Serve all-MiniLM-L6-v2 on loopback, as an OpenAI-compatible embeddings endpoint."""

import argparse
import json
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any

import numpy as np
import onnxruntime  # type: ignore[import-not-found]
from huggingface_hub import hf_hub_download
from tokenizers import Tokenizer  # type: ignore[import-not-found]

REPOSITORY = "Xenova/all-MiniLM-L6-v2"
LONGEST_TEXT = 256  # tokens, as sentence-transformers cuts for this model


class Model:
    """The network and its tokenizer."""

    def __init__(self) -> None:
        """Download both, unless they are here already."""
        self.tokenizer = Tokenizer.from_file(
            hf_hub_download(REPOSITORY, "tokenizer.json")
        )
        self.tokenizer.enable_truncation(LONGEST_TEXT)
        self.tokenizer.enable_padding()
        self.network = onnxruntime.InferenceSession(
            hf_hub_download(REPOSITORY, "onnx/model.onnx")
        )

    def embed(self, texts: list[str]) -> dict[str, Any]:
        """Return the reply: for each text, the mean of its tokens' vectors."""
        encodings = self.tokenizer.encode_batch(texts)
        ids = np.array([one.ids for one in encodings])
        mask = np.array([one.attention_mask for one in encodings])
        inputs = {"input_ids": ids, "attention_mask": mask, "token_type_ids": ids * 0}
        sums = (self.network.run(None, inputs)[0] * mask[..., None]).sum(axis=1)
        vectors = sums / np.linalg.norm(sums, axis=1, keepdims=True)
        return {
            "object": "list",
            "model": "all-MiniLM-L6-v2",
            "data": [
                {"object": "embedding", "index": i, "embedding": vector.tolist()}
                for i, vector in enumerate(vectors)
            ],
            "usage": dict.fromkeys(["prompt_tokens", "total_tokens"], int(mask.sum())),
        }


def main() -> None:
    """Serve on the port named on the command line."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("port", type=int)
    port = parser.parse_args().port
    model = Model()

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self) -> None:
            request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            self.send_response(200)
            self.send_header("Content-Type", "application/json")
            self.end_headers()
            self.wfile.write(json.dumps(model.embed(request["input"])).encode())

    ThreadingHTTPServer(("127.0.0.1", port), Handler).serve_forever()


if __name__ == "__main__":
    main()
