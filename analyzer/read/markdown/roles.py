"""Gives every section and block a role, its topics, and the condition that it states."""

import re
from functools import lru_cache

from ..document import Block, Document, Role, Section
from ..wordlists import NO_TAGS, WORD, phrases
from .blocks import introduces
from .unattended import before_label

_ROLES = {
    "trigger": Role.TRIGGER,
    "anti-pattern": Role.ANTI_PATTERN,
    "example": Role.EXAMPLE,
    "for-others": Role.FOR_OTHERS,
    "reference": Role.REFERENCE,
}
_ROLE_TOPICS = frozenset(_ROLES)
_ITEM_TOPICS = frozenset({"example", "anti-pattern", "trigger"})
_LABEL_TOPICS = _ITEM_TOPICS | {"prerequisites", "inputs", "output"}
NUMBERING = re.compile(
    r"\W*(?:(?:step|phase|stage|part)\s+(\w{1,3}(?:\.\w{1,2})*)\b|(\d+[a-z]?(?:\.\d+)*)(?=[.):\s]))",
    re.I,
)
# "When this skill is invoked" is no case among others.
_ALWAYS = (
    r"\s+(?:(?:(?:this|the) skill is )?(?:invoked|activated|triggered)\s*(?:[,:]|$)"
    r"|(?:the |a )?user (?:invokes|triggers|runs) th(?:is|e) skill)"
)
_CONDITION = re.compile(
    rf"[\W\d]{{0,12}}(?:only\s+)?((?:if|when(?!\s+to\b|{_ALWAYS})|whenever|unless|otherwise|else|in\s+case|"
    r"on\s+(?:failure|error|timeout|conflict))\b(?:`[^`]*`|[^,:—→`]){0,160})",
    re.I,
)
_CASE_IN_TITLE = re.compile(r"\b(?:if|when|unless|on (?:failure|error))\b", re.I)
# "With `--compare`:" or "`--compare` mode:"
_MODE = re.compile(r" *(?:(?:With|In|For) +)?(`--[\w-]+`)(?: +(?:mode|flag))? *: *$")
_LABEL = re.compile(r"\*\*([^*]{1,60})\*\*|([A-Z][\w' -]{1,24}):\s")
_PROHIBITION = re.compile(
    r"\W*(?:you\s+)?(?:never|don't|(?:do|must|should|may)\s+not|mustn't|cannot)\s+[\w`]", re.I
)
_SPEAKER = re.compile(r"\W*(?:user|assistant|human|agent|you|claude|ai) *:\s+\S", re.I)
_PLACEHOLDER_LINE = re.compile(r"\[[^\]]{4,}\]$")
_CROSS = ("❌", "✗", "🚫", "✘")
_TEMPLATE_LANGUAGES = ("", "markdown", "md", "text", "txt", "json", "yaml", "plaintext", "xml")


@lru_cache(maxsize=4096)
def topics_of(title: str) -> frozenset[str]:
    numbered = NUMBERING.match(title)
    words = WORD.findall(title[numbered.end() if numbered else 0 :].lower())
    topics = phrases("topics").tags(["^", *words, "$"])
    if numbered and numbered[1]:  # "Step 3: Write examples" is a step, whatever it is about
        return topics - _ROLE_TOPICS - {"rules"} | {"procedure"}
    return topics - {"trigger"} if words[:2] == ["how", "to"] else topics


def assign_roles(document: Document) -> None:
    for section in document.sections:
        _judge_section(section, is_title=_is_title(section, document))
    for block in document.blocks:
        if block.parent is None:
            above = block.section
            block.role, block.topics, block.conditional = (
                above.role,
                above.topics,
                above.conditional,
            )
        _judge_block(block)
        if block.children:
            _hand_down(block)


def _is_title(section: Section, document: Document) -> bool:
    """Whether a section is the file's opening heading, which says nothing about roles."""
    return section.level == 1 and section is document.sections[1]


def _role(topics: frozenset[str], inherited: Role) -> Role:
    if inherited is Role.INSTRUCTION and not topics.isdisjoint(_ROLE_TOPICS):
        return next(role for topic, role in _ROLES.items() if topic in topics)
    return inherited


def _judge_section(section: Section, is_title: bool) -> None:
    parent, title = section.parent, section.title[:200]
    numbered = NUMBERING.match(title)
    section.number = (numbered[1] or numbered[2]).lower() if numbered else None
    if parent is None or is_title:
        return
    own = topics_of(title)
    section.topics = parent.topics | own
    is_template_tag = section.level == 0 and title.endswith("template")
    section.role = Role.TEMPLATE if is_template_tag else _role(own, parent.role)
    stated = _CONDITION.match(title, numbered.end() if numbered else 0)
    if stated and "trigger" not in own:
        section.case = _tidy(stated[1])
    elif _names_a_case(title, own) or title.lower().startswith("when to"):
        section.case = f'in "{title}"'
    section.conditional = parent.conditional or bool(section.case)


def _names_a_case(title: str, topics: frozenset[str]) -> bool:
    """Whether a title is for some runs only: "Troubleshooting", but not "Step 2: Fix errors"."""
    if "optional" in topics:
        return True
    if topics.isdisjoint(("failure", "aside")):
        return False
    if "remedy" in topics or _CASE_IN_TITLE.search(title):
        return True
    if numbered := NUMBERING.match(title):
        return not numbered[1] and "chapter" in topics
    return "order" not in topics


def _judge_block(block: Block) -> None:
    if block.kind == "paragraph" and (stated := _CONDITION.match(_words(block.plain))):
        block.opening_case = _tidy(stated[1])
    if (
        block.role is Role.TRIGGER
        and not block.marker
        and block.plain.lstrip().startswith("Requires ")
    ):
        block.role = Role.INSTRUCTION  # a prerequisite, filed under "When to use"
    if block.role is Role.INSTRUCTION:
        labelled = _label_topics(block)
        block.topics = block.topics | labelled if labelled else block.topics
        block.role = _role(labelled, _own_role(block))


def _label_topics(block: Block) -> frozenset[str]:
    """What the label of a paragraph such as "**Example:** …" says about the rest of it."""
    text = block.bolded.strip()
    if block.kind != "paragraph" or not (":" in text[:64] or text.startswith("**")):
        return NO_TAGS
    label = _LABEL.match(text)
    if not label or len(text) <= label.end() + 2:
        return NO_TAGS
    return topics_of(label[1] or label[2]) & (_ITEM_TOPICS if block.marker else _LABEL_TOPICS)


def _hand_down(parent: Block) -> None:
    """Gives the blocks under a parent their role, topics and condition."""
    topics, parent.case = _announced(parent)
    inherited = _role(topics, parent.role), parent.topics | topics
    for block in parent.children:
        block.role, block.topics = inherited
        block.conditional = parent.conditional or bool(parent.case)
    if mode := None if parent.case else _MODE.match(parent.plain):
        parent.case = f"with {mode[1]}"


def _announced(parent: Block) -> tuple[frozenset[str], str | None]:
    """The topics and the condition that a block hands down to the blocks under it."""
    if not parent.sentences or parent.kind == "code":
        return NO_TAGS, None
    end = parent.at.start + before_label(parent)
    own = [s for s in parent.sentences if s.at.start < end] or parent.sentences
    first, last = _words(own[0].plain), _words(own[-1].plain)
    stated = _CONDITION.match(last) or (_CONDITION.match(first) if parent.marker else None)
    topics = NO_TAGS
    if parent.kind == "row":
        topics = topics_of(first[:200]) & {"anti-pattern", "trigger"}
    elif introduces(parent) and not stated:
        topics = topics_of(last[-200:].rstrip("*: "))
        if len(last) > 60:  # a whole sentence announces a role only by how it starts or ends
            topics &= {"example", "trigger", "inputs"}
    if stated:
        return topics, _tidy(stated[1])
    if _names_a_case(last, topics):
        return topics, f'in "{_tidy(last)}"'
    return topics, None


def _own_role(block: Block) -> Role:
    if block.kind == "code":
        if block.language in _TEMPLATE_LANGUAGES and "output" in block.topics:
            return Role.TEMPLATE
        return Role.INSTRUCTION
    if block.kind != "paragraph":
        return Role.INSTRUCTION
    text = block.plain.strip()
    if block.text.lstrip("*_").startswith(_CROSS):
        # "❌ Never push" is an order, but "❌ Never do this:" introduces what not to do.
        is_order = _PROHIBITION.match(text) and not (block.children and text.endswith(":"))
        return Role.INSTRUCTION if is_order else Role.ANTI_PATTERN
    if text.startswith("[") and _PLACEHOLDER_LINE.match(text):
        return Role.TEMPLATE
    return Role.EXAMPLE if ":" in text[:20] and _SPEAKER.match(text) else Role.INSTRUCTION


def _words(plain: str) -> str:
    """The text without the gaps that blanked markup leaves."""
    return " ".join(plain.split())


def _tidy(text: str) -> str:
    text = " ".join(text.replace("*", "").split()).rstrip(":. ")
    return text[:1].lower() + text[1:] if text[1:2].islower() else text
