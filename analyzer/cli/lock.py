"""Makes commands that read a file, change it and write it back take turns."""

import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from filelock import SoftFileLock, Timeout

from ..errors import InputError

WAIT_SECONDS = 60


@contextmanager
def one_writer(path: str) -> Iterator[None]:
    """Holds `FILE.lock` beside the file, and removes it afterwards."""
    real = os.path.realpath(path)
    is_stream = path == "-" or (os.path.exists(path) and not os.path.isfile(path))
    with ExitStack() as stack:
        try:
            if path and not is_stream and os.path.isdir(os.path.dirname(real)):
                stack.enter_context(SoftFileLock(f"{real}.lock", timeout=WAIT_SECONDS))
        except Timeout:
            advice = f"if none is running, delete {real}.lock"
            raise InputError(path, f"is being written by another command; {advice}") from None
        except OSError as error:
            raise InputError(path, f"cannot be written: {str(error.strerror).lower()}") from None
        yield
