"""Picks out of PowerShell the plain calls of programs, which mean the same in any shell."""

import re

LANGUAGES = ("powershell", "pwsh", "ps1", "ps")
_HERE_TEXT = re.compile(r"""(?ms)@["']$.*?(?:^[ \t]*["']@|\Z)|<#.*?(?:#>|\Z)""")
_VARIABLE = re.compile(r"\$[\w:]+")
_PROMPT = re.compile(r"[ \t]*(?:\$[\w:]+ *= *)?(Read-Host|Get-Credential)\b")
_PLAIN_CALL = re.compile(
    r"""[ \t]*+
        (?! (?:if|for|foreach|while|switch|function|param|return|throw|exit|using)\b
          | (?:get|set|new|remove|write|read|test|invoke|import|start|stop)- )
        [a-z][\w.-]*+ (?:[ \t]++ (?!=) (?:"[^"`$]*+"|'[^']*+'|[^\s"'`|;&$(){}])++)*+ \s*+""",
    re.X,
)


def plain_calls(text: str) -> str:
    """The text, offset for offset, with all but its unconditional calls blanked."""
    text = _HERE_TEXT.sub(lambda found: re.sub(".", " ", found[0]), text)
    lines, depth, is_continued = [], 0, False
    for line in text.split("\n"):
        # Its variables are not the environment's, and its backslashes escape nothing.
        call = _VARIABLE.sub(lambda found: "_" * len(found[0]), line).replace("\\", "/")
        is_plain = depth <= 0 and not is_continued and _PLAIN_CALL.fullmatch(call)
        if depth <= 0 and (prompt := _PROMPT.match(line)):
            call, is_plain = prompt[1].rjust(prompt.end()).ljust(len(line)), prompt
        lines.append(call if is_plain else " " * len(line))
        depth += line.count("{") - line.count("}")
        is_continued = line.rstrip().endswith(("`", "|"))
    return "\n".join(lines)
