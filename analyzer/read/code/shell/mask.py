"""Makes shell as skills write it parseable, without moving a character."""

import re

ANGLE_PLACEHOLDER = r"(?<!<)<(?![<(&\s]|/(?!\w+/[\w/-]+>\s))[^<>\n&;$]{0,79}[^<>\s&;$]>"
_CHOICE = r"(?<!\$)[\[{][\w\-.=]{1,40}(?: ?\| ?[\w\-.=]{1,40}){1,12}[\]}]"
_PROMPT = r"(?m)^[ \t]*\$ "


def mask(text: str) -> bytes:
    """The masked text, one ASCII byte a character, so that the parser's offsets are the text's."""
    if re.search(_PROMPT, text):
        text = _without_prompts(text)
    text = re.sub(ANGLE_PLACEHOLDER, _blank_placeholder, text)
    text = re.sub(_CHOICE, lambda match: "_" * len(match[0]), text)
    # The parser is slow on long runs of blank lines.
    text = re.sub(r"\n{3,}", lambda run: "\n" + "#" * (len(run[0]) - 2) + "\n", text)
    return re.sub(r"[^\x00-\x7f]", "%", text).encode() + b"\n"


def _blank_placeholder(match: re.Match[str]) -> str:
    # `sort <in.txt 2>log` holds two redirections, and `<"a>` ends a string.
    if re.search(r"\s[12]>$", match[0]) or match[0].count('"') % 2:
        return match[0]
    return "%" * len(match[0])


def _without_prompts(transcript: str) -> str:
    """A terminal transcript with its `$ ` prompts, and the output between them, blanked."""
    lines = []
    continued, here_end = False, ""
    for line in transcript.split("\n"):
        prompted = line.lstrip().startswith("$ ")
        if here_end:
            here_end = "" if line.strip() == here_end else here_end
        elif prompted or continued:
            line = line.replace("$", " ", 1) if prompted else line
            continued = line.rstrip().endswith(("\\", "|", "&&"))
            if opened := re.search(r"(?<!<)<<-? ?['\"]?(\w+)", line):
                here_end = opened[1]
        else:
            line = " " * len(line)
        lines.append(line)
    return "\n".join(lines)
