"""Copies this example into a new directory, with every date moved so that the release is for now.

A store signs by its own clock, so the example as it stands can be checked, and not signed.
Usage: python3 today.py DIR
"""

import re
import sys
from datetime import datetime, timedelta, timezone
from pathlib import Path

AT = datetime(2026, 6, 12, 14, 20)  # the release's "at"
NOW = datetime.now(timezone.utc).replace(tzinfo=None, second=0, microsecond=0)
SHIFT = NOW - timedelta(minutes=1) - AT

# Each way in which the files write a time: a pattern, what it leaves out, and its layout.
TIMES = [
    (r"\d{4}-\d\d-\d\d \d{4}(?=Z)", "", "%Y-%m-%d %H%M"),
    (r"\b\d{10}\b", "20", "%y%m%d%H%M"),  # a NOTAM's start or end
    (r"(?<=DLY )\d{4}|(?<=DLY \d{4}-)\d{4}", "20260612", "%H%M"),  # its daily hours
    (r"\b\d{6}(?=Z)|(?<=FM)\d{6}", "202606", "%d%H%M"),  # a report's time
    (r"\b\d{4}(?=/\d{4}\b)|(?<=\b\d{4}/)\d{4}\b", "202606", "%d%H"),  # a forecast's period
    (r"\d{4}-\d\d-\d\d", "", "%Y-%m-%d"),
]


def move(match):
    _, start, layout = TIMES[match.lastindex - 1]
    digits = (start + re.sub(r"\D", "", match[0])).ljust(12, "0")
    return (datetime.strptime(digits, "%Y%m%d%H%M") + SHIFT).strftime(layout)


target = Path(sys.argv[1])
target.mkdir()
for name in ("policy.yaml", "release.yaml", "history.csv"):
    text = Path(__file__).with_name(name).read_text(encoding="utf-8")
    (target / name).write_text(re.sub("|".join(f"({t[0]})" for t in TIMES), move, text), encoding="utf-8")
