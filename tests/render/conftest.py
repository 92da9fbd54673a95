"""Reports built by hand, so that these tests do not move when the analysis does."""

from types import SimpleNamespace

import pytest
from bs4 import BeautifulSoup
from markdown_it import MarkdownIt

from asymmetry import model

SCORES = {"blocked": 2, "risky": 6, "ready": 10, "unknown": None}

HOSTILE = (
    '</noscript></script><script>document.title="ran"</script><img src=x onerror=alert(1)> '
    '"quoted" [link](https://example.invalid) @octocat #12 | ``` \x1b[31m\u202e \n::error::x ##[x]'
)


def finding(path="a/SKILL.md", line=5, text="Ask the user which branch.", **fields):
    defaults = {
        "end_line": line,
        "end_column": len(text) + 1,
        "excerpt": [text],
        "rule": "interactive/ask",
        "category": "interactive",
        "severity": "critical",
        "message": "Asks which branch.",
        "fix": "Default to `main`.",
    }
    return model.Finding(path=path, line=line, **defaults | fields)


def skill(name="a", verdict="blocked", findings=(), **fields):
    defaults = {"path": f"{name}/SKILL.md", "verdict_text": verdict, "score": SCORES[verdict]}
    return model.SkillReport(
        name=name,
        verdict=verdict,
        findings=list(findings),
        has_output_contract=True,
        **defaults | fields,
    )


def full(name="a", text=None):
    """A blocked skill with every part of a report. `text` replaces all that came from its file."""
    path = text or f"{name}/SKILL.md"

    def entries(default, line=3):
        return [model.Entry(text=text or default, path=path, line=line)]

    def node(id, kind, label, line, **fields):
        label = text or label
        return model.Node(id=id, kind=kind, label=label, line=line, end_line=line + 2, **fields)

    def edge(source, target, kind="sequence", condition=None):
        condition = condition and (text or condition)
        return model.Edge(source=source, target=target, kind=kind, condition=condition)

    said = {"text": text, "message": text, "fix": text, "condition": text} if text else {}
    guard = model.Related(
        path=path, line=2, end_line=2, excerpt=[text or "x"], note=text or "guard"
    )
    silent = {"rule": "silent/fallback", "category": "silent", "severity": "warning"}
    found = [
        finding(path, 2, **silent | {"message": "Skips a file.", "fix": "Say so."} | said),
        finding(path, 5, always=not text, related=[guard], via=[text] if text else [], **said),
        finding(path, 1, rule="output/no-format", category="output", severity="info", **said),
    ]
    graph = model.PhaseGraph(
        nodes=[
            node("start", "start", "Start", 1),
            node("gather", "phase", "Gather", 1),
            node("draft", "phase", "Draft", 4),
            node("ask", "step", "Ask which branch", 5, phase="draft", stops="always"),
            node("publish", "phase", "Publish", 8, reached=False),
            node("end", "exit", "Done", 11, reached=False),
        ],
        edges=[
            edge("start", "gather"),
            edge("gather", "draft"),
            edge("gather", "end", "error", "if there is no tag"),
            edge("draft", "ask"),
            edge("ask", "gather", "loop", "until approved"),
            edge("ask", "publish"),
            edge("publish", "end"),
        ],
    )
    return skill(
        text or name,
        findings=found,
        path=path,
        description=text or f"Writes {name}.",
        deductions=[model.Deduction(points=8, reason=text or "a question on every run")],
        suppressed=[model.Suppressed(finding=finding(path, 9), reason=text or "on purpose")],
        notes=entries("the frontmatter is not YAML", 1),
        human=model.HumanProfile(
            inputs=entries("the branch"), context=[], errors_caught=entries("a gap"), readers=[]
        ),
        agent=model.AgentProfile(
            inputs=entries("a branch name"),
            context_lacking=[],
            unrecoverable_errors=entries("an unreadable file"),
            output=entries("a template"),
            structured_output=True,
            parseable_output=False,
            first_stop=entries("the question", 5)[0],
            partings=entries("the question", 5),
            unreached_phases=entries("Publish", 8),
        ),
        graph=graph,
    )


def report(*skills, **fields):
    return model.Report(skills=list(skills), **fields)


def repository():
    """One skill of each standing, a caller, and a copy."""
    warning = {"rule": "silent/guess", "category": "silent", "severity": "warning"}
    inherited = finding("ship/SKILL.md", via=["notes"], always=True)
    return report(
        full("notes"),
        skill("ship", findings=[inherited], calls=["notes/SKILL.md"], score=3),
        skill("digest", "risky", [finding("digest/SKILL.md", **warning)]),
        skill("audit", "ready", content_hash="same"),
        skill("audit", "ready", content_hash="same", path="vendor/audit/SKILL.md"),
        skill("triage", "ready", mode=model.Mode(flag="--ci", verdict_without="blocked"), score=9),
        skill("style", "ready", reference_only=True),
        skill("foreign", "unknown"),
    )


def hostile(copies):
    one = full(text=HOSTILE)
    others = [one.model_copy(update={"path": f"{n}/{HOSTILE}"}) for n in range(1, copies)]
    problems = [model.Problem(path=HOSTILE, message=HOSTILE)]
    return report(one, *others, errors=problems, skipped=problems)


@pytest.fixture
def make():
    return SimpleNamespace(
        finding=finding,
        skill=skill,
        full=full,
        report=report,
        repository=repository,
        hostile=hostile,
    )


@pytest.fixture
def readiness(on_report):
    """The Markdown report on many skills: its summary, and its tables by the title above each."""

    def read(report):
        text = on_report(report, "report", "--format", "markdown").out
        page = BeautifulSoup(MarkdownIt("commonmark").enable("table").render(text), "html.parser")
        tables, standings = {}, {}
        for table in page.select("table"):
            rows = [[cell.get_text() for cell in row("td")] for row in table.select("tbody tr")]
            above = table.find_previous_sibling()
            tables[above.get_text() if above.name == "h3" else table.th.get_text()] = rows
            if above.name == "p" and table.th.get_text() == "Skill":
                standing = above.get_text().partition(" (")[0]
                tables[standing], standings[standing] = rows, [name for name, *_ in rows]
        return SimpleNamespace(summary=page.p.get_text(), tables=tables, standings=standings)

    return read
