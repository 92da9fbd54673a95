"""Reads the files that a step loads, and the skills that it hands work to."""

import re
from collections.abc import Iterator

from ..document import Block, Document, Role, Sentence
from ..facts import Fact, UsesFile
from ..procedure import is_numbered, is_step
from .clauses import Clause, Statement, parse
from .facts import Invokes
from .nearby import inherited_condition
from .tokens import Token

_FOLDER_VARIABLE = (
    r"(?:\$\{?\w*(?:SKILL|PLUGIN)\w*\}?|\{base_?dir\}|<[^<>]{0,40}skill[^<>]{0,40}>)/"
)
_DOCUMENT = re.compile(
    rf"(?<![^\s`(@*_])(?P<folder>{_FOLDER_VARIABLE})?"
    r"(?P<path>(?:[\w.-]{1,100}/){0,20}[\w.-]{1,100}\.(?:md|markdown))(?![\w/]|\.\w|`?\]\()",
    re.I,
)
_AS_DIRECTED = re.compile(
    r"\b(?:by (?:following|reading)|(?:begin|start) with|according to|go to|proceed to"
    r"|as (?:described|specified|set out|defined) in|the (?:steps|procedure|instructions) in"
    r"|continue (?:with|in))\b",
    re.I,
)
_SKILL_NAME = re.compile(r"[/$]?(?:[a-z][\w-]*:)?([a-z][a-z0-9]*(?:-[a-z0-9]+)*)(?:\s.*)?$")
_SKILL_TOOL = re.compile(
    r"""\bSkill\(\s*(?:(?:skill|name)\s*[:=]\s*)?["']?(?:[\w-]+:)?([\w-]+)([^)]*)"""
)
_LINKED_STEP = re.compile(r"\[[^\]]{1,120}\]\((?:\./)?([\w./-]{1,200}\.md)\)\.?$")
_DATA = ("json", "jsonc", "json5", "yaml", "yml", "toml")
_SOMEBODY_ELSES = r"(?<!skill)(?<!plugin)'s\s+`?$"  # "the other tool's `reference/a.md`"
_SIGNPOST = r"(?i)^\W*(?:for|or)\b|\binstead\W*$"
_SHOWS = r"(?i)\b(?:present|show|suggest|recommend|tell the user|offer)"
_LOOK_UP = {"see", "refer", "details", "reference", "background", "more", "examples", "optional"}


def read_references(document: Document) -> Iterator[Fact]:
    for block in document.instructions():
        if block.kind != "code" and (".md" in block.text or ".markdown" in block.text):
            yield from _in_block(block)
        for call in _SKILL_TOOL.finditer(block.text) if "Skill(" in block.text else ():
            at = block.at.part(*call.span())
            if _is_tool_call(call, block):
                yield Invokes(at=at, block=block, name=call[1], arguments=call[2])
    for sentence in document.that_do("call"):
        # Under "Next steps" they are suggestions for the reader, and no steps of this run.
        if sentence.block.role is Role.INSTRUCTION and "closing" not in sentence.block.topics:
            yield from _invocations(sentence, document)


def _is_tool_call(call: re.Match[str], block: Block) -> bool:
    """Whether `Skill(name)` is a call, and not a permission rule, which is written alike."""
    if block.kind == "code":
        before = block.text[: call.start()].rpartition("\n")[2]
        is_value = before.endswith(('"', "'")) or "allow" in before.lower()
        return block.language not in _DATA and not is_value and "*" not in call[2]
    at = block.at.part(*call.span())
    sentence = next((s for s in block.sentences if s.at.contains(at)), None)
    has_arguments = "=" in call[0] or '"' in call[0]
    if not has_arguments and block.text.strip("`*. ") == f"{call[0]})":
        return block.marker[:1].isdigit()  # a step, and no entry in a list
    return has_arguments or (sentence is not None and sentence.does("call"))


def _in_block(block: Block) -> Iterator[UsesFile]:
    # Numbered links under "Steps" are the steps. Elsewhere they are a table of contents.
    is_a_step = "procedure" in block.topics or block.section.level <= 1
    if is_a_step and block.marker[:1].isdigit() and (link := _LINKED_STEP.match(block.text)):
        yield UsesFile(at=block.at.part(*link.span(1)), block=block, path=link[1], runs=False)
        return
    for sentence in block.sentences:
        for named in _DOCUMENT.finditer(sentence.text):
            if re.search(_SOMEBODY_ELSES, sentence.plain[: named.start()][-40:]):
                continue
            if loading := _loading(parse(sentence), named.start()):
                yield UsesFile(
                    at=sentence.at.part(*named.span()),
                    block=block,
                    condition=loading.condition or inherited_condition(sentence),
                    path=named["path"].removeprefix("./"),
                    runs=False,
                    anchored=bool(named["folder"]),
                )


def _loading(statement: Statement, offset: int) -> Clause | None:
    """The order to load whose object holds a place in the sentence."""
    loading, last = None, None
    for clause in (clause for clause in statement.clauses if clause.tokens[0].start <= offset):
        if clause.orders("load") or (not clause.negated and _AS_DIRECTED.search(clause.text)):
            loading = clause
        elif clause.action or clause.marker or clause.link == "STOP":
            loading = None
        last = clause
    return None if last is None or last.says(*_LOOK_UP) else loading


def _invocations(sentence: Sentence, document: Document) -> Iterator[Invokes]:
    for clause in parse(sentence).clauses:
        if clause.negated or clause.marker in ("IF", "UNLESS", "INSTEAD", "WITHOUT"):
            continue
        for index, token in enumerate(clause.tokens):
            named = _SKILL_NAME.match(token.text)
            if named and _is_skill_name(token, clause.tokens[max(index - 1, 0) : index + 2]):
                yield Invokes(
                    at=sentence.at.part(token.start, token.end),
                    block=sentence.block,
                    condition=clause.condition or inherited_condition(sentence),
                    name=named[1],
                    arguments=sentence.text[token.start : token.start + 400],
                    passes_input=" " in token.text or clause.says("with", "on", "passing"),
                    attended_only="attended" in sentence.block.topics
                    or any(case.says("interactive", "interactively") for case in clause.conditions),
                    doubtful=not is_handed_work(clause, token.start, document),
                )
                break


def is_handed_work(clause: Clause, offset: int, document: Document) -> bool:
    """Whether a clause surely starts the skill at an offset. "For a review, use X" does not."""
    block, action, text = clause.sentence.block, clause.action, clause.sentence.plain
    in_brackets = text.count("(", 0, offset) > text.count(")", 0, offset)
    if in_brackets or block.quoted or block.text.startswith("[ ]"):
        return False
    if not (clause.ordered and action) or action.form or action.start > offset:
        return False
    if action.text in ("invoke", "call", "load", "execute"):
        return True
    if re.search(_SIGNPOST, text) or "failure" in block.topics:
        return False
    if re.match(r"`?/", text[offset:]):
        # A skill that names many slash commands mostly tells its reader what to type next.
        is_one_of_few = len(set(re.findall(r"`/[a-z][\w-]*[` ]", document.source.plain))) <= 2
        is_shown = block.parent is not None and re.search(_SHOWS, block.parent.text[-200:])
        is_run = is_numbered(block) or (is_one_of_few and action.text == "run")
        return is_run and not is_shown and is_step(block, document)
    if re.match(r"`?[\w-]+:\w", text[offset:]):
        return True
    is_named = clause.says("skill") and not (action.text == "use" and clause.says("for"))
    return is_step(block, document) and (is_numbered(block) or is_named)


def _is_skill_name(token: Token, around: list[Token]) -> bool:
    if "code" in token.tags and (token.text[0] in "/$" or ":" in token.text.split()[0]):
        return True
    beside_skill = any(
        other.text in ("skill", "sub-skill") for other in around if other is not token
    )
    if "code" in token.tags:
        return beside_skill or ("-" in token.text and " " not in token.text)
    return (
        token is not around[-1]
        and around[-1].text == "skill"
        and token.text not in ("this", "the", "that", "a")
    )
