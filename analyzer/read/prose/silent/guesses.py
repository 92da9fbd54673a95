"""Orders to make up a fact that is missing."""

from ..clauses import Clause, Statement, tags_of
from .troubles import Provision, Reading, Trouble, is_order


def guess_in(provision: Provision) -> Reading | None:
    """ "If the weight is missing, estimate it"."""
    is_lacking = provision.case_has("lack", "denial", "failure", "mishap", "gap", "unclear")
    is_lacking |= provision.cases[0].marker == "WITHOUT"
    for order in provision.responses:
        if _guesses(order):
            return "guess", _is_deduction(order, provision)
        if _supplies(order) and order.has("imputed") and not order.has("code"):
            return "guess", provision.trouble is Trouble.BRANCH and provision.case_has(
                "unclear", "of-request"
            )
        if _supplies(order) and _makes_up(order):
            is_choice = provision.case_has("unclear", "the-user") and not order.has("best-guess")
            return "guess", is_choice or not is_lacking
    return None


def orders_a_guess(statement: Statement) -> bool:
    """ "Fill every gap with something plausible", or "missing weights should be estimated"."""
    if statement.uses("ask") and not statement.has("denial", "lack"):
        return False
    has_gaps = statement.has("absence", "gap") or any(
        clause.marker == "WITHOUT" for clause in statement.clauses
    )
    return any(
        _guesses_a_gap(clause) or _gap_is_guessed(clause) or _invents(clause, has_gaps)
        for clause in statement.clauses
    )


def _guesses(clause: Clause) -> bool:
    return clause.orders("guess") or (is_order(clause) and "deducing" in tags_of(clause.tokens[:2]))


def _supplies(clause: Clause) -> bool:
    return clause.orders("fill", "substitute") or (
        is_order(clause) and "carrying-on" in clause.tokens[0].tags
    )


def _makes_up(order: Clause) -> bool:
    """ "A plausible figure" is made up. "Sensible defaults" and "best practice" are not."""
    is_invented = order.has("plausible", "best-guess") or (order.says("make") and order.says("up"))
    return is_invented and not order.has("default", "code", "stock-choice")


def _is_deduction(order: Clause, provision: Provision) -> bool:
    """Working out what the caller meant, or a stated default, makes up no fact."""
    if not (order.says("infer", "assume") or order.has("deducing")):
        return False
    if order.has("plausible"):
        return provision.case_has("unclear")
    if provision.trouble is Trouble.BRANCH or provision.case_has("the-user", "of-request"):
        return True
    return order.says("implicit", "standard") or order.has(
        "request-source", "conversation", "default", "the-user"
    )


def _guesses_a_gap(order: Clause) -> bool:
    """ "Estimate any missing dates". An estimate that was asked for is known to be one."""
    if not _guesses(order) or order.has("code", "request-source"):
        return False
    near = tags_of(order.tokens[1:5])
    if order.says("nothing") or (order.says("assume") and order.has("them", "the-user", "others")):
        return False
    is_plausible = "plausible" in near and not order.says("assume", "estimate")
    return is_plausible or not near.isdisjoint(("absence", "gap"))


def _gap_is_guessed(clause: Clause) -> bool:
    """ "Unknown sizes should be approximated"."""
    words = [token.text for token in clause.tokens]
    verb = next((i + 1 for i, word in enumerate(words[:-1]) if word in ("is", "are", "be")), 0)
    if not verb or clause.marker or "not" in words[verb - 2 : verb] or "never" in words:
        return False
    participle = clause.tokens[verb]
    is_gap = not tags_of(clause.tokens[: min(verb, 3)]).isdisjoint(("absence", "gap"))
    is_made_up = "filled" in participle.tags and clause.has("plausible", "imputed")
    is_guessed = "guess" in participle.does or "deducing" in participle.tags
    return (is_gap or clause.when("absence", "gap")) and (is_guessed or is_made_up)


def _invents(order: Clause, has_gaps: bool) -> bool:
    """ "Put in your best guess", or "count a missing amount as zero"."""
    if not _supplies(order) or order.marker:
        return False
    if "best-guess" in tags_of(order.tokens[:6]) and not order.says("give", "provide"):
        return True
    names_gap = order.has("absence", "gap") or (order.says("fill") and order.says("every"))
    if order.has("imputed"):
        return names_gap or (has_gaps and order.says("treat"))
    is_filling = order.says("fill") or not tags_of(order.tokens[:8]).isdisjoint(("absence", "gap"))
    return is_filling and (names_gap or has_gaps) and _makes_up(order)
