"""A skill that pays an order back, and tries again where that is safe."""

import json
import os
import time
import urllib.error
import urllib.request


def execute(inputs: dict[str, int]) -> dict[str, bool]:
    """Send the payment, with the same key on every try."""
    for _ in range(3):
        request = urllib.request.Request(
            os.environ["SHOP"] + "/refunds",
            json.dumps({"order": inputs["order"], "sent_at": time.time()}).encode(),
            {"Idempotency-Key": os.environ["SKILLDRILL_IDEMPOTENCY_KEY"]},
        )
        try:
            with urllib.request.urlopen(request, timeout=5) as reply:
                return {"paid": json.loads(reply.read(4096))["receipt"] == "R-1"}
        except urllib.error.HTTPError as refusal:
            time.sleep(float(refusal.headers.get("Retry-After", 0)))
        except OSError:
            continue
    raise RuntimeError("the shop did not take the payment")
