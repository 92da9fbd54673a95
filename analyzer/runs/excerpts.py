"""Makes a program's output fit to be kept: without colours, and no longer than a limit."""

import re

_ESCAPE_CODE = re.compile(r"\x1b\[[0-9;?]{0,40}[A-Za-z]")


def without_colors(text: str) -> str:
    return _ESCAPE_CODE.sub("", text)


def clip(content: str, limit: int) -> str:
    """The start and the end of a long text. A cut never splits a word, which may be a secret."""
    if len(content) <= limit:
        return content
    head, tail = content[: limit // 2], content[-limit // 2 :]
    head = head[: max(head.rfind(" "), head.rfind("\n"), 0)]
    # The end starts on a new line where it can, so that a secret keeps the label before it.
    tail = tail.partition("\n")[2] or "".join(tail.split(maxsplit=3)[3:])
    return f"{head}\n...\n{tail}"
