import pytest

from asymmetry.load.settings import Settings
from asymmetry.load.targets import Target, load_skill
from asymmetry.pipeline import analyze_skill


@pytest.fixture
def analyze(tmp_path, monkeypatch):
    """Writes `skills/main/SKILL.md` and other files under `skills/`, and reports on the first."""
    (tmp_path / ".git").mkdir()
    monkeypatch.chdir(tmp_path)

    def run(text, files=None, **settings):
        for name, content in {"main/SKILL.md": text, **(files or {})}.items():
            path = tmp_path / "skills" / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(content, encoding="utf-8")
        skill = load_skill(Target("skills/main/SKILL.md"))
        return analyze_skill(skill, Settings(**settings), full=True)

    return run
