"""Results whose words, file name or message are left open."""

from ..clauses import Statement


def free_wording(statement: Statement) -> bool | None:
    """ "Give your verdict in your own words"."""
    if not statement.has("decision") or statement.has("the-user", "others"):
        return None
    if any(clause.negated and clause.ordered for clause in statement.clauses):
        return None
    samples = sum("quote" in token.tags for token in statement.tokens)
    return statement.has("own-words") or (statement.has("for-instance") and samples > 1) or None


def any_place(statement: Statement) -> bool | None:
    """ "Save it somewhere sensible", or "any filename will do"."""
    if not statement.has("somewhere"):
        return None
    if statement.has("suffices") and "somewhere" in statement.tokens[0].tags:
        return True
    for order in statement.clauses:
        saves = order.orders("write") and order.says("save", "write", "store", "put", "export")
        saves = saves or (
            order.orders("skip") and order.says("drop") and order.says("into", "wherever")
        )
        saves = saves or (order.orders("choose") and order.says("file", "filename"))
        names_path = any("code" in token.tags and token.text[:1] != "." for token in order.tokens)
        if saves and not names_path:
            return not order.has("code")  # a file named by its kind is seldom the result
    return None


def signs_off_without_result(statement: Statement, earlier: list[Statement]) -> bool:
    """ "Report each fault as you go. Finish with a short goodbye"."""
    if not statement.has("sign-off") or any(clause.negated for clause in statement.clauses[:1]):
        return False
    quoted = [token.text for token in statement.tokens if token.tags & {"quote", "code"}]
    if statement.has("points-back") or any(" above" in text for text in quoted):
        return statement.has("curt") or bool(quoted)
    return statement.has("curt") and any(other.has("as-you-go") for other in [statement, *earlier])


def asks_for_prose(statement: Statement) -> bool:
    """An order to put words for a reader into the reply, as opposed to into one of its fields."""
    clauses = statement.clauses
    if statement.has("code", "strict") or any(c.negated or c.conditions for c in clauses):
        return False
    if statement.has("around-reply") and statement.has("prose-form"):
        return not statement.has("destination", "lack", "part")
    order = statement.orders("deliver")
    is_narrated = statement.has("narrated") and not statement.has("machine-form")
    return is_narrated and order is not None and order.has("result")
