"""Makes commands that read a file, change it and write it back take turns."""

import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from filelock import SoftFileLock, Timeout

from ..errors import InputError
from .output import is_special
from .streams import writing

WAIT_SECONDS = 60


@contextmanager
def one_writer(path: str) -> Iterator[None]:
    """Holds `FILE.lock` beside the file, and removes it afterwards."""
    lock = f"{os.path.realpath(path)}.lock"
    is_file = path not in ("", "-") and not is_special(path)
    with ExitStack() as stack:
        # The lock would make a missing folder, which is an error for the file itself.
        if is_file and os.path.isdir(os.path.dirname(lock)):
            with writing(path):
                try:
                    stack.enter_context(SoftFileLock(lock, timeout=WAIT_SECONDS))
                except Timeout:
                    busy = f"is being written by another command; if none is running, delete {lock}"
                    raise InputError(path, busy) from None
        yield
