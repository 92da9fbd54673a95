"""Removes secrets and e-mail addresses from text that is about to be printed or stored."""

import re
from collections.abc import Iterator

MASK = "[redacted]"

# Every repeat is bounded or can start only at the start of a word, so matching stays linear.
_KEY_BLOCK = re.compile(
    r"-----BEGIN [A-Z ]{0,30}PRIVATE KEY[A-Z ]{0,10}-----.*?(?:-----END [A-Z ]{0,50}-----|\Z)", re.S
)
_TOKEN = re.compile(
    r"""(?:(?<![A-Za-z0-9])|(?<=\\[nt]))(?:
      (?:gh[pousr]|github_pat|npm|hf|gsk|r8|whsec|shp(?:at|ss|ca)|do[opr]_v1|lin_api|sbp)_\w{16,}
    | (?:sk|glpat|xai|pypi|xox[a-z]|xapp|GOCSPX)-[\w-]{16,}
    | xox[a-z]-[\w-]{8,}
    | [spr]k_(?:live|test)_\w{8,}
    | (?:AKIA|ASIA)[A-Z0-9]{16}
    | AIza[\w-]{30,}
    | (?:ya29|SG)\.[\w.-]{20,}
    | (?<!-)(?<!_)eyJ[\w-]{8,}\.[\w-]{4,}\.[\w-]*
    | (?<=hooks\.slack\.com/services/)[\w/]+
    | (?<=/api/webhooks/)\d+/[\w-]+
    | (?:bot)?\d{8,12}:AA[\w-]{30,}
    )""",
    re.X | re.A,
)
# A separator ends a value only before a space or another `name=`.
_BARE = r"""["']?[^\s"'`,;&)}\\](?:[^\s"'`,;&)}\\]|[,;&](?!\w{1,40}[=:])(?=\w))*+"""
_VALUE = rf"""(?P<value>\\?"[^"\n]{{1,500}}"|'[^'\n]{{1,500}}'|{_BARE})"""
_NAME = (
    r"(?:secrets?|token|passw(?:or)?d|passphrase|credentials?|(?<![a-z])pass|(?<=[_;])pwd|(?<=_)pat"
    r"|(?:api|access|private|secret|signing|encryption|account|auth|license|master)[_ -]?keys?"
    r"|(?-i:_KEY)|(?<=_)auth|(?<=[?&])(?:key|sig)|(?<=amz-)signature)"
    r"(?:[_-](?:id|base|value|\d)|(?-i:_(?!FILE|PATH|DIR|URL|NAME)[A-Z\d]{1,20}){1,3})?"
)
_ASSIGNED = rf"""{_NAME}\\?["']?[ \t]{{0,3}}(?P<sign>=>?|:)[ \t]{{0,3}}{_VALUE}"""
# A password may hold `/` and `@`. In `host:8080/@me` and `git@host:a/b@v1` there is none.
_URL_PASSWORD = (
    r":(?://|\\/\\/)(?!git@|\[|(?:localhost|[\w-]{1,63}(?:\.[\w-]{1,63}){1,8}):\d{1,5}[/?#])"
    r"[^\s/:]{0,200}:(?P<value>[^\s\"`]{1,200})@"
)
# These are slow to compile, and most runs never need them.
_LABELLED = (
    r"\bauthorization\\?[\"']?[:=] ?\\?[\"']?(?:\w{1,12} )?(?P<value>[^\s\"'\\]{6,})",
    r"\bbearer (?P<value>(?=[a-z]{0,40}[\d_.=-]\w)[\w.~+/=-]{8,})",
    rf"<\w{{0,30}}?{_NAME}>(?P<value>[^<\n]{{1,500}})</",
    rf"\b(?:configure|config) set [\w./:-]{{0,80}}?{_NAME} {_VALUE}",
    rf"\bgh secret set\b[^\n|]{{0,200}}? (?:-b|--body)[ =]{_VALUE}",
    rf"\bredis-cli\b[^\n|]{{0,200}}? -a {_VALUE}",
    rf"\b(?:echo|printf) (?:-n |'%s' )?{_VALUE} ?\|"
    r"(?=[^\n|]{0,200}?(?:--password-stdin|--with-token|sudo -S|secret set))",
    r"\bcookie: ?(?P<value>[^\n\"']+)",
    _URL_PASSWORD,
    r"(?<![\w.-])[\w.-]{1,60}:(?P<value>[^\s\"`]{1,200})@(?:tcp|unix)\(",
    r"https?://(?P<value>[^\s/:@]{16,200})@",
    rf"(?<![\w-])--[a-z-]{{0,30}}?{_NAME} (?!-){_VALUE}",
    r"\bcurl\b[^\n|]{0,300}? (?:-u|--user)[ =]?[\"']?[^\s:]{0,100}:(?P<value>[^\s\"']+)",
    rf"\b(?:mysql\w{{0,10}}|mariadb)\b[^\n|]{{0,200}}? (?-i:-p){_VALUE}",
    rf"\b(?:sshpass|login)\b[^\n|]{{0,200}}? (?-i:-p) ?{_VALUE}",
    rf"\b(?:password|passphrase|token|secret|api key)(?: is| provided)?:?[ \t]"
    rf"(?=\S{{0,40}}\d)(?=\S{{6}}){_VALUE}",
)
# Each pattern of `_LABELLED`, and `_ASSIGNED`, needs one of these, so other lines are spared them.
_LABEL_CUE = re.compile(
    "secret|token|pass|pwd|_pat|credential|key|auth|sig|bearer|cookie|@"
    "|curl|redis-cli|mysql|mariadb|login|sudo -s"
)
_RANDOM = re.compile(r"(?<![A-Za-z0-9+/])[A-Za-z0-9+/]{40,}={0,2}")
_EMAIL = re.compile(
    r"(?<![\w.+%-])(?:\w')?[\w.+%-]+(?:@|%40)(?:[\w-]{1,63}\.){1,8}[^\W\d_]{2,24}\b"
)
_NOT_AN_ADDRESS = re.compile(r"git@.*|.*@\dx\.\w+")
# A variable or a placeholder names a secret without holding it.
_PLACEHOLDER = ("$", "<", "{", MASK)
# A line with a secret has one of these two. A search is quick if it knows the first character.
_MIXED = re.compile(r"[\d@](?:(?<=@)|[A-Za-z]|\d{15}|(?<=[A-Za-z]\d)|(?<=[A-Za-z][\W_]\d))")
_LONG_WORD = re.compile("[A-Za-z]{16}")


def redact(text: str) -> str:
    # JSON can spell a lone surrogate, which no report could be written with.
    text = text.encode(errors="replace").decode()
    text = _TOKEN.sub(MASK, _KEY_BLOCK.sub(MASK, text))
    for pattern in _LABELLED:
        text = re.sub(pattern, _mask_value, text, flags=re.I)
    text = re.sub(_ASSIGNED, _mask_assignment, text, flags=re.I)
    text = _RANDOM.sub(lambda match: MASK if _looks_random(match[0]) else match[0], text)
    return _EMAIL.sub(lambda m: m[0] if _NOT_AN_ADDRESS.fullmatch(m[0]) else "[e-mail]", text)


def secret_candidates(text: str) -> Iterator[tuple[str, bool]]:
    """What `redact` would take for a secret, each with whether it is the password of a URL."""
    for block in _KEY_BLOCK.findall(text):
        yield from ((line.strip(), False) for line in block.splitlines()[1:])
    lines = "\n".join(x for x in text.split("\n") if _MIXED.search(x) or _LONG_WORD.search(x))
    yield from ((token, False) for token in _TOKEN.findall(lines))
    yield from ((word, False) for word in _RANDOM.findall(lines) if _looks_random(word))
    labelled = "\n".join(line for line in lines.split("\n") if _LABEL_CUE.search(line.lower()))
    for pattern in (*_LABELLED, _ASSIGNED) if labelled else ():
        for match in re.finditer(pattern, labelled, re.I):
            if not (value := match["value"].strip("\\\"'")).startswith(_PLACEHOLDER):
                yield value, pattern == _URL_PASSWORD


def quote(text: str, limit: int = 240) -> str:
    """The text as one short line. It is redacted before it is cut, so no half secret is left."""
    line = " ".join(redact(text).split())
    return line if len(line) <= limit else line[: limit - 3].rstrip() + "..."


def _mask_value(match: re.Match[str]) -> str:
    if match["value"].lstrip("\\\"'").startswith(_PLACEHOLDER):
        return match[0]
    start, end = (index - match.start() for index in match.span("value"))
    return match[0][:start] + MASK + match[0][end:]


def _mask_assignment(match: re.Match[str]) -> str:
    # In "GH_TOKEN: unbound variable" and "--- PASS: TestLogin", what follows is a message.
    message = match["sign"] == ":" and re.match(
        r"(?i:unbound|not|no|parameter|missing|invalid|required|unset|command|permission|the|is"
        r"|expired|unable|failed|error|null|none|true|false)\b|Test|\?",
        match["value"],
    )
    return match[0] if message else _mask_value(match)


def _looks_random(word: str) -> bool:
    """Whether case changes as often as in base64, and not as in a path, a name or a hash."""
    capitals = sum(map(str.isupper, word))
    small = sum(map(str.islower, word))
    return min(capitals, small) > len(word) / 5 and any(map(str.isdigit, word))
