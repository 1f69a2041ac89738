"""One patch of a series, in the format that `git am` reads."""

import base64
import os
import textwrap
from collections.abc import Mapping
from email.utils import formatdate
from typing import NamedTuple


class Step(NamedTuple):
    family: str
    sites: Mapping[str, int]  # by rule
    diff: bytes


def mail(
    step: Step, position: str, author: str, target: str, summaries: Mapping[str, str]
) -> bytes:
    bullets = [
        textwrap.fill(
            f"- {summaries[rule]} ({rule}: {count})",
            72,
            subsequent_indent="  ",
            break_on_hyphens=False,
        )
        for rule, count in sorted(step.sites.items())
    ]
    message = "\n".join([f"Rewritten by ptrfix for {target}.", "", *bullets, "---", ""])
    body = message.encode() + step.diff
    # git strips carriage returns from a mail unless it is encoded.
    is_encoded = b"\r" in body
    headers = [
        f"From {'0' * 40} Mon Sep 17 00:00:00 2001",
        f"From: {author or 'ptrfix <ptrfix@localhost>'}",
        f"Date: {formatdate(localtime=True)}",
        f"Subject: [PATCH {position}] Move {step.family} sites to opaque pointers",
        "Content-Type: text/plain; charset=UTF-8",
        f"Content-Transfer-Encoding: {'base64' if is_encoded else '8bit'}",
    ]
    return os.fsencode("\n".join(headers) + "\n\n") + (
        base64.encodebytes(body) if is_encoded else body
    )
