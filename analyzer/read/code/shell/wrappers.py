"""Sees through the commands that only start another command."""

import re
from typing import NamedTuple

# Each wrapper, with those of its options that take a value.
_WRAPPERS = {
    "sudo": "-u -g -h -p -C -D -U --user --group",
    "doas": "-u -C",
    "env": "-u -C --unset --chdir",
    "xargs": "-I -n -P -L -d -a -s -E",
    "timeout": "-s -k --signal --kill-after",
    "gtimeout": "-s -k --signal --kill-after",
    "time": "-f -o",
    "nice": "-n",
    "nohup": "",
    "setsid": "",
    "stdbuf": "-i -o -e",
    "caffeinate": "-t -w",
    "command": "",
    "builtin": "",
    "exec": "-a",
    "npx": "-p --package -c",
    "pnpx": "--package",
    "bunx": "-p --package",
    "uvx": "--from --with --python -p",
    "uv run": "--with --with-requirements --python -p --project --directory --extra --group "
    "--package --env-file",
    "npm exec": "-p --package -w",
    "pnpm exec": "",
    "pnpm dlx": "--package",
    "yarn dlx": "-p",
    "poetry run": "",
    "pipenv run": "",
    "pdm run": "",
    "pipx run": "--spec --python",
    "bundle exec": "",
    "conda run": "-n -p --name --prefix",
}
_ASSIGNMENT = r"[A-Za-z_]\w*="


class Unwrapped(NamedTuple):
    words: tuple[str, ...]
    wrappers: tuple[str, ...]
    assignments: dict[str, str]


def unwrap(words: tuple[str, ...]) -> Unwrapped:
    """A wrapper with nothing after it, such as `sudo -i`, stays the command."""
    start = 0
    wrappers: list[str] = []
    assignments: dict[str, str] = {}
    while start < len(words):
        name = words[start].rpartition("/")[2]
        if name not in _WRAPPERS:
            name = " ".join(words[start : start + 2])
        if name not in _WRAPPERS:
            break
        inner = start + 1 + name.count(" ")
        if name == "command" and words[inner : inner + 1] in (("-v",), ("-V",)):
            break
        valued = _WRAPPERS[name].split()
        while inner < len(words):
            if words[inner].startswith("-"):
                inner += 2 if words[inner] in valued else 1
            elif re.match(_ASSIGNMENT, words[inner]):
                variable, _, value = words[inner].partition("=")
                assignments[variable] = value
                inner += 1
            else:
                break
        inner += name.endswith("timeout")  # its duration
        if inner >= len(words):
            break
        wrappers.append(name)
        start = inner
    return Unwrapped(words[start:], tuple(wrappers), assignments)


def program_name(word: str) -> str:
    """`./node_modules/.bin/vite` and `vite@latest` are both `vite`."""
    name = word.rpartition("/")[2]
    return name.partition("@")[0] or name
