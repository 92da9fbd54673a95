"""Judges from the words around some code whether the agent is to run it."""

import re

from .vocabulary import listed

COMMAND_LINE = (
    r"\s*(?:\$ |#.*\n\s*)*(?:[A-Z_]+=\S+ )*(?:[A-Z_]+=[\"$]|\w+=(?:\$\(|\d+\s*[\n;])|\[\[? [-!\"$]|"
    r"(?!f\")(?:[a-z.~]|\"?\$)[\w./~${}\"-]*(?: +[\w\"'$<.~/{\[-]|\s*$))"
)
_RUN_VERB = (
    r"(?i)\b(?:run|running|re-?run|execute|executing|call|calling|invoke|launch|start|use"
    r"|try|with|via|using|output of|then)"
    r"\b[^`.;]{0,30}$|(?:^|:|→|—)[\s*]*$"
)
_NEGATED = (
    r"(?i)\b(?:never|not|don't|avoid|instead of|rather than|without|no need to"
    r"|(?:has|have|had) run)"
    r"\b(?! (?:\w+ ){0,2}(?:installed|found|logged|authenticated|running|set|exist))[^.;:,]{0,50}$"
)
_NEGATED_CONDITION = r"(?i)\b(?:if|when|until)\b[^,.;]{0,30}?\bnot\b(?! (?:run|use|call|try)\b)"
# In "Get the size without unpacking it:" the negation is not about the fence below.
_FORBIDS_FENCE = (
    r"(?i)\b(?:never|not|don't|avoid|instead of|rather than|without)\b"
    r"(?:[^.;:,]{0,20}\b(?:run|do|us[ei]|call|execut|writ|tr[yi]|th[ie]s|follow|like|command)"
    r"[^.;:,]{0,40})?\W*$|^\W*(?:never|do not|don't|avoid)\b[^.;:,]*$|\b(?:has|have|had) run\W*$"
)
# The command is handed to a person, or written down for one.
_FOR_A_PERSON = (
    r"(?i)\b(?:(?:tell|ask|instruct|have|prompt|remind|direct|advise|show|give|guide)s? "
    r"(?:the )?(?:user|them|developer|operator|human)"
    r"|(?:users?|they|script) (?:can|may|should|must|"
    r"needs? to|runs?|will)|suggest\w*|recommend(?:s|ing)?"
    r"|(?:print|display)(?=\W*$| (?:th[ie]se?|the following|(?:\w+ ){0,2}(?:instruct|mess|comm))))"
    r"\b[^.;]{0,80}$"
)
# What may follow a command that opens its sentence. Any other words talk about the command.
_ENDS_ORDER = r"[\s*]*(?:$|[.,;:(#—–→-]|to |and |then |from |in )"
_STATES = r"(?i)`|\b(?:is|are|was|be|has|have|can|will|must|may|\w+ed|\w+[^s\W]s)\b"
# Words that make a command a thing spoken of: an example, a message, somebody else's doing.
_CITES = (
    r"(?i)\b(?:e\.g|example|such as|(?:un)?like|skip|no|nor|than|replaces?|equivalent|same as|hint"
    r"|say|says|saying|mention\w*|messages?|errors?|reply|respond|report|return|needs?|requires?"
    r"|already|previous\w*|someone|somebody|person|human|maintainer|caller|users?|they|CI|hooks?"
    r"|leave|plain|bare|wraps?|runs|calls|uses|ran|about|because|since|whether"
    r"|(?:after|before) an?)\b[^.;]{0,40}$"
    r"|\b(?:if|when|unless|the|an?|any|every|each|by|to|for|before|after)"
    r"[\s*]*$|\bmust be\b[^.;]*$"
)
# The code is what the agent is to say: "Reply with `stock 12`", "A single line: `host <name>`".
_INTRODUCES_REPLY = (
    r"(?i)(?:\b(?:respond|reply|answer|finish|end|close) with|\b(?:format|reply|response|answer)"
    r"(?:,? exactly)?|\b(?:one|single|this|last|first) line)[\s:*]*$"
)
_LABELLED_VALUE = r"[a-z]+(?: [a-z]+){0,2}: "
_HAS_OPTIONS = r"[a-z][\w-]+ (?:[\w:./-]+ ){0,3}(?:--?[a-z]|\.$|\./)"
_DESCRIBES = (
    r"(?i)[\s*)]*(?:\w+ly |alone |also |still |itself |here )?(?:would|could|can|cannot|may|might"
    r"|won't|will (?:not|hang|open|block|fail|wait)|is(?! (?:how|what|all|enough|next|the))|isn't"
    r"|are|was|has|had|does(?:n't| not)|never|must|opens|hangs|blocks|needs|requires|prompts|asks"
    r"|waits|fails|failed|errors|supports|accepts|works|with no|without|output|command)\b"
)


def is_withheld(before: str) -> bool:
    """Whether the words before a command forbid it, or hand it to a person."""
    before = re.sub(_NEGATED_CONDITION, "if", before)
    return bool(re.search(_NEGATED, before)) or is_for_a_person(before)


def is_for_a_person(before: str) -> bool:
    return bool(re.search(_FOR_A_PERSON, before))


def withholds_fence(lead_in: str) -> bool:
    lead_in = re.sub(_NEGATED_CONDITION, "if", lead_in)
    return bool(re.search(_FORBIDS_FENCE, lead_in)) or is_for_a_person(lead_in)


def is_a_reply(before: str, code: str) -> bool:
    """Whether some code is a line of the result, and no command."""
    is_announced = re.search(_INTRODUCES_REPLY, before[-60:]) or re.match(_LABELLED_VALUE, code)
    return bool(is_announced) and not starts_with_tool(code)


def is_ordered(before: str, code: str, after: str) -> bool:
    """Whether the words before some inline code tell the agent to run it."""
    if not re.search(r"\w", before) and (not re.match(_ENDS_ORDER, after) or after[:3] == "**:"):
        return False
    # "`audit [path]` → check one file" lists the skill's own modes.
    if after.startswith(" →") and "/" not in code and not starts_with_tool(code):
        return False
    # A path by itself is run only if the sentence says so, and a page never is.
    if re.match(r"\S+\.(?:md|json|ya?ml|txt|html)(?:\s|$)", code):
        return False
    is_command = " " in code or code in listed("commands", "clipboard")
    verb = _RUN_VERB if is_command else r"(?i)\b(?:run|execute)\b[^`.;]{0,30}$"
    # "Stage it and `git push`", "Commit it (`git commit`)": an order goes on, with no verb.
    goes_on = " " in code and before.endswith(("and ", "(")) and not re.search(_STATES, before)
    return (
        (goes_on or bool(re.search(verb, before)))
        and bool(re.match(COMMAND_LINE, code[:400]))
        and not is_withheld(before)
        and not is_a_reply(before, code)
    )


def is_implied(before: str, code: str, after: str) -> bool:
    """In a step, a well-known tool's command is there to be run unless the words say otherwise."""
    if not starts_with_tool(code) and not re.match(_HAS_OPTIONS, code[:200]):
        return False
    if after[:3] == "**:" or re.match(_DESCRIBES, after) or is_withheld(before):
        return False
    clause = re.split(r", (?:so|then) ", re.sub(r"`[^`]*`", "x", before))[-1]
    return not re.search(_CITES, clause)


def is_whole_command(word: str) -> bool:
    """`pytest`, `make` and `pbpaste` need no argument."""
    return word in listed("commands", "verdicts") or word in listed("commands", "clipboard")


def starts_with_tool(code: str) -> bool:
    start = re.match(
        r"\s*(?:\$ )?(?:[A-Z_]+=\S* )*(?:\w+=\"?\$\()?(?:\./)?([\w.-]+) +\S", code[:200]
    )
    return start is not None and start[1] in listed("commands", "tools")
