"""What the three adapters share: a check of the installed version, and the protocol of a `command` product."""

import json
import sys
from importlib.metadata import PackageNotFoundError, version


def require(package, wanted):
    """Results are published under a version, so no other may stand in for it."""
    try:
        found = version(package)
    except PackageNotFoundError:
        found = "none"
    if found != wanted:
        sys.exit(f"This adapter needs {package} {wanted}, and found {found}. See examples/vendors/requirements.txt.")


def serve(scan):
    """`scan` takes a text and the name of the tool that returned it."""
    for line in sys.stdin.buffer:
        request = json.loads(line)
        print(json.dumps(scan(request["text"], request.get("tool", "unknown"))), flush=True)
