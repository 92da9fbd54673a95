"""Sees through the commands that only start another command."""

import re

from ..syntax import Call, Place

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


def call_of(
    start: int, end: int, place: Place, words: list[tuple[str, int]], assigned: dict[str, str]
) -> Call:
    """The command of these words, each of which comes with the offset of its end."""
    written, ends = zip(*words, strict=True)
    first, wrappers = 0, []
    while wrapper := _wrapper_at(written, first):
        name, first, variables = wrapper
        wrappers.append(name)
        assigned |= variables
    # `./node_modules/.bin/vite` and `vite@latest` are both `vite`.
    inner, file = written[first:], written[first].rpartition("/")[2]
    program = file.partition("@")[0] or file
    return Call(start, end, place, written, ends, inner, program, tuple(wrappers), assigned)


def _wrapper_at(words: tuple[str, ...], start: int) -> tuple[str, int, dict[str, str]] | None:
    """The wrapper's name, the index of the command that it starts, and the variables it sets.

    `sudo -i` starts none.
    """
    names = (words[start].rpartition("/")[2], " ".join(words[start : start + 2]))
    name = next((name for name in names if name in _WRAPPERS), None)
    if name is None or names[1] in ("command -v", "command -V"):
        return None
    inner, valued = start + len(name.split()), _WRAPPERS[name].split()
    variables = {}
    while inner < len(words) and re.match(f"-|{_ASSIGNMENT}", words[inner]):
        if not words[inner].startswith("-"):
            variable, _, value = words[inner].partition("=")
            variables[variable] = value
        inner += 2 if words[inner] in valued else 1
    inner += name.endswith("timeout")  # its duration
    return (name, inner, variables) if inner < len(words) else None
