"""What sentences can do."""

import re
from typing import Literal

from ..document import Block, Section, Sentence
from ..facts import Depends, Fact
from .lexicon import content_words, says

AskKind = Literal["ask", "approval", "handoff"]
AssumptionKind = Literal["conversation", "editor", "credential", "service", "server", "folder"]
DriftKind = Literal["taste", "omits", "branches", "wording", "place", "prose", "scattered"]
ShapeForm = Literal["json", "line", "template", "table", "sections"]
WayOn = Literal["proceed", "defaults", "decline", "halt"]
"""With something stated; with nothing stated; without the thing to be approved; or not at all."""
Outcome = Literal["stop", "skip", "substitute", "guess", "pass", "ask", "report"]

_GENERIC_WORDS = (
    "ask asking question answer nobody run step skip default wait confirm approval approve before"
)
_LEFT_OUT = r"(?i)\b(?:no|not|none|nothing|missing|empty|without|omitted|absent|blank)\b"


class Asks(Fact):
    """Needs a person to answer, approve or act."""

    kind: AskKind
    subject: str
    """The instruction or question, in the author's words."""
    words: frozenset[str] = frozenset()
    """What it is about."""
    items: tuple[frozenset[str], ...] = ()
    """What each of the things listed under it is about."""
    tool: str | None = None
    if_missing: bool = False
    """Asked only to get an input that the caller left out."""
    attended_only: bool = False
    """Its own sentence keeps it to runs with a person."""
    insists: bool = False
    """It says that it is asked in every mode."""
    offer: bool = False
    """An offer of more work, which needs no answer if the work is done."""
    destructive: bool = False
    doubtful: bool = False
    echoes: bool = False
    """It takes a question for granted: "once they agree, save it"."""
    ordered: bool = True
    """It is put as an order, and not as a description or a row."""
    only_waits: bool = False
    """It belongs to the question before it: "wait for the answer"."""
    is_plain: bool = True
    """Its words leave no doubt that it waits, even outside a procedure."""
    sentence: Sentence | None = None
    """None for a call of an ask tool in a fence."""

    @property
    def topic(self) -> frozenset[str]:
        """Its words, and those of its heading."""
        return self.words | content_words(self.block.section.title)

    @property
    def holds_a_question(self) -> bool:
        """Whether its subject is the question itself, and not only the order to ask one."""
        return "?" in self.subject

    @property
    def opens_with_a_question(self) -> bool:
        """Whether the first sentence of its block is a question."""
        return any(first.plain.rstrip().endswith("?") for first in self.block.sentences[:1])

    @property
    def may_approve(self) -> bool:
        """Whether a yes to it may be consent, as with "Ask whether to go on"."""
        return self.kind == "approval" or bool(self.sentence and self.sentence.may("approval"))


class Converses(Fact):
    """The description says that the skill is an interview, or another talk of many turns."""


class Guard(Fact):
    """Says what to do in place of asking, when there is nobody to ask."""

    sentence: Sentence
    flag: str | None = None
    """What the caller must pass for it to apply. None if it applies by itself."""
    callers: tuple[str, ...] = ()
    """The skills that it is limited to, if any."""
    says_when: bool = True
    """It names its case. One that does not is only about the question beside it."""
    general: bool = False
    """It speaks of questions at large, not of one."""
    approvals_only: bool = False
    steps: tuple[str, ...] = ()
    """The numbers of the steps that it is limited to, if any."""
    words: frozenset[str] = frozenset()
    """What it is about."""
    then: WayOn = "proceed"
    doubtful: bool = False
    """The tagger is unsure of it, so it counts only beside a question, or for a named step."""
    skips: bool = False
    """It leaves out a step or command, and not only a question."""
    is_unattended_line: bool = False
    """It is an `Unattended:` line."""
    follows: Sentence | None = None
    """For such a line, the last sentence above it that is not part of one."""

    @property
    def topic(self) -> frozenset[str]:
        """Those of its words that may tell one question from another."""
        return self.words - content_words(_GENERIC_WORDS)

    @property
    def speaks_of_asking(self) -> bool:
        return says(self.sentence.plain, "asking")

    @property
    def speaks_of_approval(self) -> bool:
        return says(self.sentence.plain, "approval")


class FalseGuard(Fact):
    """Looks like a guard, but is a plan, a quotation, or about something other than a question."""

    is_unattended_line: bool = False
    """It holds the label `Unattended:`."""


class DeclaresMode(Fact):
    """Names an unattended mode, without saying what changes in it."""

    flag: str


class Needs(Fact):
    """Takes an input from the caller."""

    kind: Literal["argument", "declared", "implicit"]
    """A token that the host replaces, a name in a hint or usage line, or words in the prose."""
    name: str
    words: frozenset[str] = frozenset()
    required: bool = False
    """Marked so by the skill, so that only a stop handles its absence."""
    optional: bool = False
    choice: Block | None = None
    """For one of several forms that an input may take, the lead-in of their list."""
    doubtful: bool = False

    @property
    def naming_words(self) -> frozenset[str]:
        """The words of its name by which another sentence may speak of it."""
        return content_words(self.name) - content_words("provided given specified supplied")

    @property
    def is_a_case(self) -> bool:
        """Whether it is an entry such as "If it is a link", which names no input."""
        return bool(re.match(r"(?i)(?:if|when)\b", self.name))

    @property
    def may_be_left_out(self) -> bool:
        """Whether its block may say so, or it has a value as in `${input:name:value}`."""
        is_optional = any(s.may("absence") for s in self.block.sentences) or self.block.opening_case
        return self.at.text.count(":") > 1 or bool(is_optional)

    @property
    def is_called_optional(self) -> bool:
        """Whether it is optional, or its block opens by calling something so."""
        return self.optional or "optional" in self.block.text[:200].lower()


class Absence(Fact):
    """Says what happens when something is left out. With no condition, it states a default."""

    words: frozenset[str]
    """What is left out."""
    is_general: bool
    """It speaks of the arguments, the request or what is provided, and not of one input."""
    is_bare: bool
    """It names nothing, as in "if there is none", and so means what was just named."""
    of_an_option: bool
    """It speaks of a flag, such as `--output`."""
    of_a_setting: bool
    """It gives the default of a side setting, such as a tone."""
    stops: bool

    @property
    def states_a_lack(self) -> bool:
        """Whether its condition says in so many words that something is not there."""
        return bool(re.search(_LEFT_OUT, self.condition or ""))


class Assumes(Depends):
    """Counts on something that a person's session has."""

    kind: AssumptionKind
    words: frozenset[str] = frozenset()
    owners: frozenset[str] = frozenset()
    """The products that it belongs to, in lower case."""
    listed: bool = False
    """It is stated as a prerequisite, as opposed to being used."""
    doubtful: bool = False
    variable: str | None = None
    """The environment variable that holds a credential."""
    is_named: bool = False
    """Where the thing has no name, `name` quotes the sentence."""


class Handles(Fact):
    """Says what to do when something fails or is absent."""

    outcome: Outcome
    subject: str
    words: frozenset[str] = frozenset()
    failure: bool = False
    """Something went wrong, as opposed to being absent."""
    reported: bool = False
    """The result is to mention it."""
    concealed: bool = False
    """The result is expressly not to mention it."""
    doubtful: bool = False

    @property
    def states_its_case(self) -> bool:
        return bool(re.match(r"(?:if|when|unless|on|without|no)\b", self.condition or ""))


class Shapes(Fact):
    """Fixes the shape of the result."""

    form: ShapeForm
    subject: str
    strict: bool = False
    """Nothing else may be in the reply."""
    of_reply: bool = False
    """It is said of the reply, as opposed to a file."""

    @property
    def is_for_some_runs(self) -> bool:
        return bool(re.search(r"(?i)\bonly (?:if|when)\b", self.subject))


class Drifts(Fact):
    """Lets the shape, wording or place of the result differ from run to run."""

    kind: DriftKind
    subject: str
    doubtful: bool = False


class Labels(Fact):
    """A set of labels for grading things, such as High, Medium and Low."""

    labels: tuple[str, ...]
    prescribed: bool
    """An order to use them, as opposed to their definition."""


class Consumer(Fact):
    """Says that a program or another skill reads the result, or starts the run."""

    subject: str
    reads: bool
    names_a_runner: bool
    """It says that CI or a schedule starts the run, and not another agent."""


class Jumps(Fact):
    """Goes to another step or phase."""

    subject: str
    target: Section | Block
    certain: bool = False
    """It closes its step with no condition, so no run goes on to the next."""
    after_failure: bool = False


class Skips(Fact):
    """Leaves out a step or phase on some runs."""

    target: Section | Block
    otherwise: str
    """When it is not left out."""


class Bounds(Fact):
    """Limits the number of tries, or the time."""


class Exits(Fact):
    """Ends the run."""

    failure: bool
    certain: bool = False
    """It closes its step with no condition, and is no pause for an answer."""
    reply: str = ""
    """Its words, if it orders a reply and names no JSON for it."""


class Repeats(Fact):
    """Does its step again."""

    subject: str
    unbounded: bool
    """It retries a failure with no limit on tries or time."""


class Invokes(Fact):
    """Hands work to another skill."""

    name: str
    arguments: str
    """The text of the call, in which a flag may be passed."""
    passes_input: bool = False
    attended_only: bool = False
    doubtful: bool = False
    """The skill may only be spoken of, or suggested to the reader."""

    def passes(self, flag: str) -> bool:
        return flag in f"{self.arguments} {self.block.text[:1000]}"
