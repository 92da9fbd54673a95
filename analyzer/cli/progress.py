"""A progress bar on standard error, once a run on a terminal has proved to be a long one."""

import os
import sys
import time
from collections.abc import Generator, Iterable
from typing import TypeVar

Item = TypeVar("Item")

_DELAY_SECONDS = 0.5
_REFRESH_SECONDS = 0.1


def with_progress(
    items: Iterable[Item], total: int, label: str = "Analysing"
) -> Generator[Item, None, None]:
    visible = sys.stderr.isatty() and os.environ.get("TERM") != "dumb"
    due = time.monotonic() + _DELAY_SECONDS
    remaining = iter(items)
    done = 0
    for done, item in enumerate(remaining, 1):
        yield item
        if visible and done < total and time.monotonic() > due:
            break
    else:
        return

    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeRemainingColumn

    # No refresh thread, which would make it unsafe to fork a replacement for a dead worker.
    with Progress(
        label,
        BarColumn(),
        MofNCompleteColumn(),
        TimeRemainingColumn(),
        console=Console(stderr=True),
        auto_refresh=False,
        transient=True,
        redirect_stdout=False,
        redirect_stderr=False,
    ) as bar:
        task = bar.add_task(label, total=total, completed=done)
        for item in remaining:
            bar.advance(task)
            if time.monotonic() > due:
                bar.refresh()
                due = time.monotonic() + _REFRESH_SECONDS
            yield item
