"""What a shell script takes and gives."""

import re
from collections.abc import Iterator

from ...document import Snippet
from ..facts import Interface, Option, PrintsBeforeJson
from ..scripts import demanded_flag
from ..syntax import Call, ShellCode

_HANDS_ON = r"""(?<!main )(?<! in )"\$@"|\+=\("\$\{?(?:1|arg)\b"""
_FLAG_CASE = r"--(?!help)[\w-]+(?:=\*)?\)"


def read_interface(snippet: Snippet, code: ShellCode) -> Iterator[Interface | PrintsBeforeJson]:
    text = snippet.text
    at_top = [call for call in code.calls if not call.place.function]
    targets = (redirect.target for call in code.calls for redirect in call.place.redirects)
    yield Interface(
        at=snippet.at,
        snippet=snippet,
        parses_flags=bool(re.search(_FLAG_CASE, text)) and not re.search(_HANDS_ON, text),
        required=tuple(
            Option((flag,), "", call.at(snippet))
            for call in at_top
            if len(call.place.guards) == 1 and not re.search(r"&&|\|\|", call.place.guards[0].text)
            if not call.place.loop and (flag := demanded_flag(" ".join(call.arguments), text))
        ),
        paths=frozenset(path for path in targets if re.fullmatch(r"[\w./-]+\.\w+", path)),
    )
    shown = [call for call in at_top if _is_always_shown(call)]
    if shown and _prints_json(shown[-1]):
        for call in [call for call in shown if _prints_text(call)][:1]:
            yield PrintsBeforeJson(at=call.at(snippet), snippet=snippet, tests=[])


def _is_always_shown(call: Call) -> bool:
    place = call.place
    is_diverted = any(redirect.operator.lstrip("1")[:1] in ">&" for redirect in place.redirects)
    return not (place.guards or place.piped_to or is_diverted) and place.captured is None


def _prints_text(call: Call) -> bool:
    return call.program in ("echo", "printf") and "".join(call.operands)[:1].isalpha()


def _prints_json(call: Call) -> bool:
    if call.program == "jq":
        return not call.has_flag("-r", "-e", "--raw-output")
    return call.program in ("echo", "printf") and bool(re.match(r'\{\\?"', "".join(call.operands)))
