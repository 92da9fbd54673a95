import pytest

from asymmetry import analyze_text

SOUND = (
    "Total the receipts in `till.csv`. If it cannot be read, reply `ERROR: ` and the reason.\n\n"
    "Reply with the single line `TOTAL: N`.\n\n"
)
GATE = "Wait for approval before filing the total.\n\n"
FALLBACK = "If the upload fails, carry on with the next step.\n\n"


def report(text, **settings):
    return analyze_text(text, **settings)


@pytest.mark.parametrize(
    ("text", "verdict", "score"),
    [
        (SOUND, "ready", 10),
        ("Total the receipts.", "ready", 8),
        (SOUND + FALLBACK, "risky", 7),
        (SOUND + "If the currency is unclear, ask.", "risky", 6),
        (SOUND + GATE, "blocked", 3),
        (SOUND + GATE + FALLBACK, "blocked", 2),
    ],
)
def test_verdict_and_score(text, verdict, score):
    result = report(text)
    assert (result.verdict, result.score) == (verdict, score)
    assert sum(deduction.points for deduction in result.deductions) == 10 - score


def test_neither_length_nor_restating_a_gate_moves_the_score():
    padded = SOUND + GATE * 5 + "Round each amount to whole cents.\n\n" * 200
    assert report(padded).score == report(SOUND + GATE).score


def test_a_doubtful_finding_counts_only_when_pedantic():
    text = SOUND + "Run `till-sync --shop <shop-colour>`."
    assert (report(text).score, report(text, pedantic=True).score) == (10, 7)


def test_unreadable_prose_is_unknown_but_its_commands_are_checked():
    prose = "请整理今天的收据,然后把总额写入账本,并向用户报告结果。\n\n"
    unknown = report(prose)
    assert (unknown.verdict, unknown.score, unknown.findings) == ("unknown", None, [])
    assert "not in English" in unknown.verdict_text
    assert report(prose + "```bash\ngit rebase -i HEAD~3\n```").verdict == "blocked"


def test_a_skill_with_no_procedure_is_reference_material():
    guide = "".join(f"## Topic {n}\n\nShort names are easier on the eye.\n\n" for n in range(5))
    assert report(guide).reference_only
    assert not report(SOUND).reference_only
