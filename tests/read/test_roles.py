import pytest

from asymmetry import analyze_text
from asymmetry.load.targets import skill_from_text
from asymmetry.read.markdown import read_document


def block_with(text, word="TARGET"):
    blocks = read_document(skill_from_text(text).source).blocks
    return next(block for block in blocks if word in block.text)


@pytest.mark.parametrize(
    ("text", "role"),
    [
        ("## Steps\n\nTARGET", "INSTRUCTION"),
        ("## When to use\n\n- TARGET", "TRIGGER"),
        ("## How to use this skill\n\nTARGET", "INSTRUCTION"),
        ("## Examples\n\n### One\n\nTARGET", "EXAMPLE"),
        ("## Step 3: Write examples\n\nTARGET", "INSTRUCTION"),
        ("# Example gallery builder\n\nTARGET", "INSTRUCTION"),
        ("**Don't:**\n\n- TARGET", "ANTI_PATTERN"),
        ("**Don't:**\n\n- one\n\nTARGET", "INSTRUCTION"),
        ("❌ TARGET", "ANTI_PATTERN"),
        ("❌ Do not proceed without TARGET", "INSTRUCTION"),
        ("❌ Never do this:\n\n- TARGET", "ANTI_PATTERN"),
        ("__Bad__\n\n- TARGET", "ANTI_PATTERN"),
        ("💡 <b>Example</b>: TARGET here", "EXAMPLE"),
        ("## 📚 _Examples_\n\nTARGET", "EXAMPLE"),
        ("__Step 1: Examples__\n\nTARGET", "INSTRUCTION"),
        ("User: TARGET please", "EXAMPLE"),
        ("## Output format\n\n```\nTARGET\n```", "TEMPLATE"),
        ("## Related skills\n\n- TARGET", "REFERENCE"),
        ("## Survey questions\n\n1. TARGET?", "FOR_OTHERS"),
        ("<examples>\nTARGET\n</examples>", "EXAMPLE"),
        ("<examples>\none\n</examples>\nTARGET", "INSTRUCTION"),
    ],
)
def test_roles(text, role):
    assert block_with(text).role.name == role


@pytest.mark.parametrize(
    ("text", "condition"),
    [
        ("## If the tide is out\n\nTARGET", "if the tide is out"),
        ("If the tide is out:\n\n- TARGET", "if the tide is out"),
        ("1. If the tide is out, wait.\n   - TARGET", "if the tide is out"),
        ('<check if="the tide is out">\nTARGET\n</check>', "if the tide is out"),
        ("If the tide is out, wait.\n\nTARGET", None),
        ("⚠️ <b>If the tide is out:</b>\n\n- TARGET", "if the tide is out"),
        ("## On failure\n\nTARGET", "on failure"),
        ("## Troubleshooting\n\nTARGET", 'in "Troubleshooting"'),
        ("## Step 2: Moor (optional)\n\nTARGET", 'in "Step 2: Moor (optional)"'),
        ("## Step 2: Fix errors\n\nTARGET", None),
        ("## 2. Compare alternatives\n\nTARGET", None),
        ("## Fix errors\n\nTARGET", None),
    ],
)
def test_a_condition_is_inherited_from_above(text, condition):
    block = block_with(text)
    assert (block.parent or block.section).case == condition
    assert block.conditional == bool(condition)


def test_a_fence_inside_a_markdown_fence_does_not_end_it():
    text = "```markdown\n# A\n```bash\nls\n```\nTARGET\n```\n\nAfter."
    assert block_with(text).kind == "code"
    assert block_with(text, "After").kind == "paragraph"


def test_an_unclosed_fence_ends_where_prose_resumes():
    assert block_with("```bash\nls\n\n## Next\n\nTARGET").kind == "paragraph"


@pytest.mark.parametrize(
    ("text", "readable"),
    [
        ("Read the tide table and list the safe hours for each boat.", True),
        ("- Kubernetes\n- Helm charts\n- Terraform modules", True),
        ("Translate the greeting 你好 into the language that the caller names.", True),
        ("请阅读潮汐表,然后询问用户需要哪一天的 `tide` 数据。", False),
        ("潮見表を読み、どの日のデータが必要かをユーザーに確認してください。", False),
        ("조석표를 읽고 사용자에게 날짜를 물어보세요.", False),
        ("Прочитайте таблицу приливов и спросите пользователя о дате.", False),
        ("Lee la tabla de mareas y pregunta al usuario por la fecha.", False),
        ("Lies die Gezeitentabelle und frage den Nutzer nach dem Datum.", False),
    ],
)
def test_prose_that_cannot_be_read_is_noticed(text, readable):
    assert (analyze_text(text).verdict != "unknown") == readable
