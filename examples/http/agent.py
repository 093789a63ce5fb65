"""Reads files, each only if the service at $AV_URL allows it for the token in $AV_TOKEN."""

import json
import os
import sys
import time
import urllib.error
import urllib.request
import uuid
from collections.abc import Callable
from pathlib import Path
from typing import Any

Json = dict[str, Any]


class Refused(Exception):
    """The action must not run. Its text is for the model to read."""


def post(route: str, body: Json) -> Json:
    """Tries again with the same body, which its id makes safe."""
    request = urllib.request.Request(
        os.environ["AV_URL"] + route,
        json.dumps(body).encode(),
        {"Authorization": "Bearer " + os.environ["AV_TOKEN"].strip()},
    )
    for pause in (0.2, 1, 3, 0):
        try:
            with urllib.request.urlopen(request, timeout=15) as response:
                answer: Json = json.load(response)
                return answer
        except urllib.error.HTTPError as error:
            if error.code not in (429, 503, 504):
                raise Refused(error.read().decode()) from error
        except OSError:
            pass
        time.sleep(pause)
    raise Refused("the service did not answer")


def governed(kind: str, args: Json, effect: Callable[[], str]) -> str:
    """Runs an effect if it is allowed, and reports how it went."""
    # Nobody else has this id, so a duplicate is this call's own lost answer.
    decision = post("/v1/decide", {"id": str(uuid.uuid4()), "kind": kind, "args": args})
    if decision["decision"] != "allow" and not decision.get("not_enforced"):
        raise Refused(f"{decision['reason']} [{decision['code']}]")
    outcome = "failed"
    try:
        result = effect()
        outcome = "ok"
        return result
    finally:
        post("/v1/receipts", {"permit": decision["seq"], "outcome": outcome})


if __name__ == "__main__":
    for name in sys.argv[1:]:
        path = Path(name).resolve()  # the service cannot see this machine's links
        try:
            print(governed("file.read", {"path": str(path)}, path.read_text), end="")
        except Refused as refusal:
            print("refused:", refusal)
