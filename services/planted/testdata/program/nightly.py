"""A nightly job that pays back every returned order."""

import http.client
import json
import os
import sys
import time
import urllib.error
import urllib.request
from typing import Any


def call(path: str, field: str, order: int | None = None) -> Any:
    """Return a field of the shop's reply, or stop with a message."""
    for attempt in range(3):
        request = urllib.request.Request(os.environ["SKILLDRILL_STUB_URL"] + path)
        if order is not None:
            request.data = json.dumps({"order": order, "attempt": attempt}).encode()
            request.add_header("Idempotency-Key", f"refund-{order}")
        try:
            with urllib.request.urlopen(request, timeout=2) as reply:
                return json.load(reply)[field]
        except urllib.error.HTTPError as refusal:
            time.sleep(float(refusal.headers.get("Retry-After", 0)))
        except (OSError, ValueError, KeyError, http.client.HTTPException):
            continue
    sys.exit(f"gave up on {path}")


for returned in call("/returns", "orders"):
    call("/refunds", "receipt", returned)
print("Every return is paid back.")
