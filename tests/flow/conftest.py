import pytest

import asymmetry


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
        return asymmetry.analyze("skills/main/SKILL.md", **settings).skills[0]

    return run
