"""``ntangle inspect``."""

from __future__ import annotations

import ntangle as nt
from ntangle._cli.options import Inputs, Json, ReadingFlags, Threads, one_or_all
from ntangle._cli.session import SKIPPED, session


def inspect(inputs: Inputs, *, reading: ReadingFlags, threads: Threads = None, as_json: Json = False) -> None:
    """Show how each file is understood, and the options that would say so.

    \b
    Examples:
      ntangle inspect networks/
      ntangle inspect trade.csv --by year --weight trade
    """
    with session(as_json) as current:
        found = nt.inspect(one_or_all(inputs), **reading, threads=threads)  # type: ignore[arg-type]
        for line in repr(found).splitlines():
            current.say(line)
        files = found.files
        current.result["files"] = files.reset_index().to_dict("records")
        current.status = SKIPPED if (files["status"] == "failed").any() else 0
