"""Reads the logins, keys, connected services and running servers that a skill counts on."""

import re
from dataclasses import replace

from ....load.source import Span
from ...document import Role
from ...markdown.blocks import introduces
from ..clauses import Clause, Statement, tags_of, wording
from ..facts import Assumes, AssumptionKind
from ..passage import Passage, shorten
from ..phrases import DETERMINERS, MOST_CLAUSES, is_command, texts
from ..tokens import Token
from .connectors import CONNECTOR, connected_account, hosted_source, opens_skill
from .things import MCP_TOOL, around, assumed, proper_names, quoted

_CUES = (
    "service|secret|signed-in by-means|needing",
    "already-in",
    "connected hosted",
    "kept login by-means",
    "running server needing|local|left-running",
    "secret kept",
    "fetching hosted",
)
_LISTED_CUES = ("service|secret|signed-in|granted", "running server")
_IN_REACH = (
    r"(?i)\b(?:internet|network|web|file ?system|files?|code(?:base)?|source|terminal|shell|bash"
    r"|scripts?|the repo(?:sitory)?|director(?:y|ies)|folder|docs|"
    r"documentation|understanding|knowledge|familiar\w*)\b"
)
_SECRET = re.compile(r"\b[A-Z][A-Z0-9_]*_(?:TOKEN|KEY|SECRET|PASSWORD|PAT|CREDENTIALS)\b")
_NEEDED = ("credential", "service", "running", "secret", "signed-in")
_SAMPLE = r"e\.g\.,? `[A-Z]| / [\w .]{1,30} / "


def candidates(passage: Passage) -> list[Statement]:
    """Under "Prerequisites" a bare name is enough. Elsewhere a thing must be used or needed."""
    lists = {block for block in passage.document.blocks if "prerequisites" in block.topics}
    listed = passage.having(*_LISTED_CUES, among=lists) if lists else []
    if "~~" in passage.document.source.plain:
        listed += passage.having("fetching|!check", pattern=CONNECTOR)
    return list({s.sentence: s for s in (*listed, *passage.having(*_CUES))}.values())


def access(statement: Statement) -> Assumes | None:
    if statement.sentence.block.kind == "heading":
        return _listed_tools(statement)
    if statement.has("default", "if-present", "or-not", "nice-to-have"):
        return None
    return _prerequisite(statement) or _in_use(statement)


def _prerequisite(statement: Statement) -> Assumes | None:
    """A login, key, connected service or running server that is said to be needed."""
    block, text = statement.sentence.block, statement.sentence.text
    kind = _kind(statement)
    if not kind or "optional" in block.topics or _is_waived(statement):
        return None
    is_demanded = any(map(_demands, statement.clauses))
    if not (is_demanded or _is_listed(statement)):
        return None
    secret = _SECRET.search(text)
    name = f"`{secret[0]}`" if secret else f'"{shorten(text, 60)}"'
    owners = proper_names(statement, statement.tokens)
    is_nameless = kind == "service" and not _service_owners(statement)
    return assumed(statement, kind, name, owners=owners, listed=True, doubtful=is_nameless)


def _is_listed(statement: Statement) -> bool:
    """An entry under "Prerequisites", and not a remark on one, an example or a set-up step."""
    sentence, block = statement.sentence, statement.sentence.block
    is_lead_in = introduces(block) and not any(c.says("must") for c in statement.clauses[:1])
    if "prerequisites" not in block.topics or is_lead_in or re.search(_SAMPLE, sentence.text):
        return False
    first = block.sentences[0]
    is_entry = first is sentence or len(first.text) < 30 or block.role is Role.TRIGGER
    is_set_up = statement.orders("change", "obtain", "include")
    return is_entry and (not is_set_up or statement.clauses[0].says("requires"))


def _is_waived(statement: Statement) -> bool:
    """ "No key is needed", "if you use the API"."""
    last = next((i for i, clause in enumerate(statement.clauses) if clause.has(*_NEEDED)), 0)
    return any(
        clause.negated or clause.marker == "IF" or clause.says("no")
        for clause in statement.clauses[: max(last + 1, 3)]
    )


def _service_owners(statement: Statement) -> frozenset[str]:
    """The name before "MCP" or "connector", in the tool's name, or after "connected via"."""
    tokens = statement.tokens
    index = next(i for i, token in enumerate(tokens) if "service" in token.tags)
    if texts(tokens, index - 1, index) == ["via"]:
        return proper_names(statement, tokens[:index])
    named = [*_name_before(tokens, index), tokens[index]]
    is_coined = len(named) > 1 and "-" in named[-2].text and "mcp" in tokens[index].text
    return proper_names(statement, named) | ({named[-2].text} if is_coined else set())


def _kind(statement: Statement) -> AssumptionKind | None:
    if statement.has("secret"):
        return "credential"
    if statement.has("service"):
        return "service"
    if statement.has("signed-in") or _is_granted(statement):
        return "credential"
    is_up = any(clause.has("running") and clause.has("server") for clause in statement.clauses)
    return (
        "server"
        if is_up or (statement.has("running") and "server" in tags_of(statement.tokens[:4]))
        else None
    )


def _is_granted(statement: Statement) -> bool:
    """ "Admin access to the portal", but not access to files, which every run has."""
    sentence = statement.sentence
    if "prerequisites" not in sentence.block.topics or sentence.block.marker not in ("-", "*"):
        return False
    is_named = "granted" in tags_of(statement.tokens[:6])
    is_order = any(map(is_command, statement.clauses[:1])) and "granted" not in tags_of(
        statement.tokens[:2]
    )
    return is_named and not is_order and not re.search(_IN_REACH, sentence.text[:200])


def _demands(clause: Clause) -> bool:
    """ "Requires a token", "uses the key in…", or "the server must be configured"."""
    if clause.marker or clause.negated or not clause.has(*_NEEDED):
        return False
    if clause.says("must") and clause.has("available", "running", "signed-in"):
        return clause.says("be") and bool(clause.actor) and not clause.has("audience")
    opens = clause.link in ("", "STOP", "COLON") or clause.has("signed-in", "secret")
    actor = clause.actor[-1].text if clause.actor else ""
    is_the_skill = actor in ("it", "this", "skill", "you") or (opens and not actor)
    verb = clause.action.text if clause.action else ""
    return is_the_skill and verb in (
        "requires",
        "needs",
        "uses",
        "need",
        "assumes",
        "assume",
        "expects",
    )


def _in_use(statement: Statement) -> Assumes | None:
    if statement.sentence.block.kind == "row":
        return None
    for clause in statement.clauses[:MOST_CLAUSES]:
        if clause.negated or clause.marker or clause.says("no") or clause.when("lack", "failure"):
            continue
        for read in (
            _service,
            connected_account,
            hosted_source,
            _ready_key,
            _server_left_running,
        ):
            if found := read(clause, statement):
                return found
    return None


def _service(clause: Clause, statement: Statement) -> Assumes | None:
    """An MCP server that a step uses, as opposed to one that the skill helps to build."""
    if not clause.has("service"):
        return None
    is_order = any(map(is_command, statement.clauses)) or opens_skill(statement)
    if tool := MCP_TOOL.search(clause.text):
        owners = proper_names(statement, [clause.tokens[clause.find("service")]])
        name = f"the `{tool[1]}` MCP server"
        return assumed(statement, "service", name, owners=owners) if is_order else None
    index = clause.find("service")
    if not is_order or not _is_means(clause, index, 4):
        return None
    named = _name_before(clause.tokens, index)
    owners = _service_owners(statement)
    name = _service_name(statement, named, clause.tokens[index])
    is_generic = not owners or (statement.uses("build") and not opens_skill(statement))
    if texts(clause.tokens, index + 1, index + 2) == ["tool"]:  # a tool's name is not its server's
        owners, name = frozenset(), name.replace("MCP server", "MCP tool")
    return assumed(statement, "service", name, owners=owners, doubtful=is_generic)


def _service_name(statement: Statement, named: list[Token], head: Token) -> str:
    words = wording(statement.sentence, [t for t in named if t.text not in DETERMINERS])
    if not words or "code" in head.tags:
        return quoted(statement, [*named, head])
    return f"the {shorten(words, 50)} {'connector' if head.text == 'connector' else 'MCP server'}"


def _name_before(tokens: list[Token], index: int) -> list[Token]:
    start = index
    while start > max(index - 3, 0):
        if "by-means" in tokens[start - 1].tags or tokens[start - 1].kind not in ("WORD", "VERB"):
            break
        start -= 1
    return tokens[start:index]


def _ready_key(clause: Clause, statement: Statement) -> Assumes | None:
    """ "You are already signed in", "with the stored login", "it reads `API_KEY`"."""
    tokens = clause.tokens
    if (
        clause.has("already-in")
        and clause.says("is", "are", "you're", "be")
        and not clause.has("audience", "others")
    ):
        name = quoted(statement, around(tokens, clause.find("already-in")))
    elif (secret := _SECRET.search(clause.text)) and _takes_secret(clause):
        name = f"`{secret[0]}`"
    elif (index := _kept_credential(tokens)) is not None and _is_means(clause, index):
        name = quoted(statement, around(tokens, index))
    else:
        return None
    is_step = opens_skill(statement) or "procedure" in statement.sentence.block.topics
    owners = proper_names(statement, tokens)
    return assumed(statement, "credential", name, owners=owners, doubtful=not is_step)


def _takes_secret(clause: Clause) -> bool:
    if not clause.has("secret"):
        return False
    index = clause.find("secret")
    is_read = _is_means(clause, index, 3)
    is_there = clause.says("is", "are") and clause.has("kept")
    return (is_read and not clause.does("write")) or is_there


def _kept_credential(tokens: list[Token]) -> int | None:
    """A credential with a word such as "stored" or "the team's" beside it."""
    for index, token in enumerate(tokens):
        if "login" in token.tags and "kept" in tags_of(tokens[max(index - 3, 0) : index + 2]):
            return index
    return None


def _is_means(clause: Clause, index: int, reach: int = 6) -> bool:
    return "by-means" in tags_of(clause.tokens[max(index - reach, 0) : index])


def _server_left_running(clause: Clause, statement: Statement) -> Assumes | None:
    """ "The app is already up", "the server that is running on port 3000"."""
    if not (clause.has("running") and statement.has("server")):
        return None
    if statement.clauses[0].says("start", "launch", "keep", "leave"):
        return None
    is_stated = clause.says("is", "are", "that's", "be") and not clause.says("will", "can", "now")
    is_here = statement.has("local") and is_stated and opens_skill(statement)
    if not (clause.has("left-running") or is_here):
        return None
    name = f'"{shorten(statement.sentence.text, 60)}"'
    return assumed(statement, "server", name, doubtful=not (is_stated or opens_skill(statement)))


def _listed_tools(statement: Statement) -> Assumes | None:
    """A heading such as "MCP tools used", and the first entry under it."""
    block = statement.sentence.block
    if not (statement.has("service") and statement.has("in-use") and block.section.blocks[1:]):
        return None
    owners = proper_names(statement, statement.tokens)
    found = assumed(
        statement, "service", f'"{shorten(block.text, 60)}"', owners=owners, listed=True
    )
    return replace(found, at=Span(block.at.source, block.at.start, block.section.blocks[1].at.end))
