"""What a skill's text says about how much it needs a variable, a program or a login."""

import re

from ...load.source import Source
from ..code.facts import SetsVariable
from ..code.vocabulary import is_secret, is_vendors
from ..facts import Checks, Fact
from ..prose.facts import Assumes

_OPTIONAL = r"(?i)\b(?:optional(?:ly)?|defaults?|overrides?|falls? back|if (?:it is )?set)\b"
_REQUIRED = r"(?i)\b(?:require[sd]?|must|needs?|read|from)\b"
_HAS_DEFAULT = r"""\$?\{?\w+:?[-=][^}]|[\w.]+\([^(),]+, *(?:[^"' ]|["']\w)"""
_SIGNING_IN = r"(?i)\b(?:log(?:ged)? ?in|sign(?:ed)? in|authenticat|whoami|aws configure)|_TOKEN\b"


def is_called_optional(fact: Fact) -> bool:
    return bool(re.search(_OPTIONAL, f"{fact.block.section.title} {fact.at.text[:400]}"))


def is_called_required(fact: Fact) -> bool:
    return bool(re.search(_REQUIRED, fact.at.text[:400]))


def exits_if_unset(check: Checks) -> bool:
    """Whether code ends the run when a variable is unset, as opposed to giving it a default."""
    following = check.at.source.plain[check.at.start : check.at.end + 200].split("\n")[:4]
    if re.match(r"\$?\{?\w+:?\?", following[0]):
        return True
    ends = re.search(r"\b(?:exit|raise|die|SystemExit)\b", " ".join(following))
    return bool(ends) and not re.match(_HAS_DEFAULT, following[0])


def is_left_blank(fact: SetsVariable) -> bool:
    """Whether an assignment is a stand-in. Any value written for a vendor's key is one."""
    if fact.computed or not is_vendors(fact.name):
        return fact.stand_in and "export " in fact.snippet.text
    value = fact.at.text.partition("=")[2].strip("\"'")
    is_key_shaped = "$" not in value and not value.isalpha()
    is_set_up = "export " in fact.snippet.text or "set-up" in fact.block.topics
    return is_set_up and (fact.stand_in or (is_secret(fact.name) and is_key_shaped))


def credential_variable(fact: Assumes) -> str | None:
    """The environment variable that an assumed credential is named by, if any."""
    named = re.fullmatch(r"`([A-Z0-9_]+)`", fact.name)
    return named[1] if named and fact.kind == "credential" else None


def mentions_signing_in(source: Source) -> bool:
    return bool(re.search(_SIGNING_IN, source.plain))
