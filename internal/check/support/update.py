#!/usr/bin/env python3
"""Writes caniemail.json.gz from the npm package caniemail: ./update.py [VERSION]"""

import gzip
import json
import subprocess
import sys
import tarfile
import tempfile
from collections import Counter
from pathlib import Path

MOST_USED = ["gmail", "outlook", "apple-mail", "yahoo"]

with tempfile.TemporaryDirectory() as folder:
    version = sys.argv[1] if len(sys.argv) > 1 else "latest"
    subprocess.run(["npm", "pack", "--silent", f"caniemail@{version}"], cwd=folder, check=True)
    with tarfile.open(next(Path(folder).iterdir())) as package:
        source = json.load(package.extractfile("package/data/caniemail.json"))

features, names = source["data"], source["nicenames"]
tests = Counter((family, platform) for f in features for family in f["stats"] for platform in f["stats"][family])
# A client with few tests would look better than it is.
clients = [client for client, count in tests.items() if count > len(features) / 2]
clients.sort(key=lambda c: (MOST_USED.index(c[0]) if c[0] in MOST_USED else len(MOST_USED), c[0]))


def newest(feature, family, platform):
    """Each client's results are listed oldest first."""
    results = feature["stats"].get(family, {}).get(platform, {}).values()
    return next((result for result in reversed(results) if result[0] in "yan"), "u")


trimmed = {
    "date": source["last_update_date"][:10],
    "clients": [
        {"family": names["family"][f], "name": f"{names['family'][f]} ({names['platform'][p]})", "mostUsed": f in MOST_USED}
        for f, p in clients
    ],
    "features": {
        f["slug"]: {"title": f["title"].strip(), "results": [newest(f, *c) for c in clients], "notes": f["notes_by_num"] or {}}
        for f in features
    },
}
Path(__file__).with_name("caniemail.json.gz").write_bytes(gzip.compress(json.dumps(trimmed, separators=(",", ":")).encode(), mtime=0))
