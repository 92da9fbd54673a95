import pytest


@pytest.fixture(autouse=True)
def temporary_home(tmp_path_factory, monkeypatch):
    """No test may see the real home folder's skills or agent configuration."""
    home = tmp_path_factory.mktemp("home")
    monkeypatch.setenv("HOME", str(home))
    monkeypatch.setenv("USERPROFILE", str(home))
    return home
