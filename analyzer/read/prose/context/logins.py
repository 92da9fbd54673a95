"""Reads the sentences that use a key or a login as if it were in place."""

from ...code.vocabulary import is_vendors
from ..clauses import Clause, Statement, tags_of
from ..facts import Assumes
from ..phrases import is_command, texts
from .kinds import branded
from .things import (
    around,
    assumed,
    is_means,
    is_step,
    opens_skill,
    proper_names,
    quoted,
    secret_in,
)

CUES = ("secret", "already-in", "kept login|signed-in", "login|signed-in by-means hosted|provider")


def named_key(clause: Clause, statement: Statement) -> Assumes | None:
    """ "The uploader reads `TIDE_API_KEY`", "put `TIDE_TOKEN` in your profile"."""
    secret = secret_in(clause.text)
    if not secret or statement.has("leak", "the-product", "audience", "as-sample", "lapse"):
        return None
    block = statement.sentence.block
    index = next((i for i, token in enumerate(clause.tokens) if secret.lower() in token.text), None)
    if index is None or "e.g." in statement.sentence.text[: clause.tokens[index].start]:
        return None
    is_set_up = not block.topics.isdisjoint(("prerequisites", "set-up"))
    is_taken = is_means(clause, index, 3) or statement.has("variable-word")
    # A project has its own `JWT_SECRET`. A vendor's key comes from outside.
    if is_vendors(secret):
        is_sure = is_set_up or is_step(statement) or (is_taken and opens_skill(statement))
    else:
        is_sure = is_taken and (is_set_up or opens_skill(statement))
    owners = proper_names(statement, clause.tokens)
    return assumed(
        statement,
        "credential",
        f"`{secret}`",
        owners=owners,
        listed=is_set_up,
        doubtful=not is_sure or bool(block.condition),
    )


def ready_login(clause: Clause, statement: Statement) -> Assumes | None:
    """ "You are already signed in", "with the stored login", "using your Harbour token"."""
    if statement.has("audience", "the-product", "leak") or statement.sentence.block.kind == "row":
        return None
    if clause.has("already-in") and not clause.actor_is("others"):
        index: int | None = clause.find("already-in")
    else:
        index = _kept_credential(clause, statement)
    if index is None:
        return None
    is_sure = is_step(statement) or "prerequisites" in statement.sentence.block.topics
    is_sure |= clause.ordered and clause.has("already-in")
    name = quoted(statement, around(clause.tokens, index))
    owners = proper_names(statement, clause.tokens)
    return assumed(statement, "credential", name, owners=owners, doubtful=not is_sure)


def _kept_credential(clause: Clause, statement: Statement) -> int | None:
    """One that is stored, or is a named product's, and that something is done with."""
    tokens = clause.tokens
    for index, token in enumerate(tokens):
        if token.tags.isdisjoint(("login", "signed-in")) or token.text.endswith(("ed", "-in")):
            continue
        if texts(tokens, index + 1, index + 2) == ["file"]:
            continue
        is_kept = "kept" in tags_of(tokens[max(index - 3, 0) : index + 2])
        if is_kept and is_means(clause, index):
            return index
        is_told = is_command(clause) or clause.actor_is("needer")
        is_theirs = statement.has("hosted", "provider") and branded(statement, "login") is not None
        if is_told and is_theirs and is_means(clause, index):
            return index
    return None
