"""What a sentence is about: the skill's own result, its input, or something that it builds."""

from itertools import takewhile

from ...wordlists import WORD, phrases
from ..clauses import Clause, Statement, tags_of
from ..tokens import Token


def under_output(statement: Statement) -> bool:
    return "output" in statement.sentence.block.topics


def of_result(statement: Statement) -> bool:
    return under_output(statement) or statement.has("result", "write-up")


def of_something_else(statement: Statement) -> bool:
    """ "The layout adapts to the viewport" is about a product; others are about an input."""
    block = statement.sentence.block
    is_input = "inputs" in block.topics and not statement.has("page-part")
    is_remedy = "failure" in block.topics and block.kind == "row"
    return is_input or is_remedy or statement.has("built-thing")


def caller_selects(statement: Statement) -> bool:
    """ "If the user asks for CSV", or "with `--brief`"."""
    if statement.has("selected") and statement.has("size") and _is_one_reason_of_two(statement):
        return False
    named = statement.has("selected", "flag", "ask-tool", "unattended")
    return named or any(token.text[:2] == "--" for token in statement.tokens)


def _is_one_reason_of_two(statement: Statement) -> bool:
    """ "…when it is long or the user asks": the caller is not the only one who decides."""
    return any(c.link == "OR" and c.has("the-user") for c in statement.clauses)


def direct_object(clause: Clause) -> list[Token]:
    """In "fit the report's layout to the data", the words "the report's layout"."""
    return list(takewhile(lambda token: token.text == "of" or not _joins(token), clause.object[:7]))


def acts_on(clause: Clause, *tags: str) -> bool:
    return not tags_of(direct_object(clause)).isdisjoint(tags)


def arranges(clause: Clause) -> bool:
    """An order such as "organise…" or "format…"."""
    return clause.ordered and clause.action is not None and "arranging" in clause.action.tags


def heading_tags(statement: Statement) -> frozenset[str]:
    title = statement.sentence.block.section.title
    return phrases("words").tags(WORD.findall(title[:80].lower()))


def is_path(token: Token) -> bool:
    return "code" in token.tags and " " not in token.text and bool({"/", "."} & {*token.text[1:]})


def _joins(token: Token) -> bool:
    return not token.tags.isdisjoint(("joining", "by-case"))
