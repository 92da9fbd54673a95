"""Keeps a skill's secrets out of what is reported about it."""

from collections.abc import Iterable
from typing import Any, TypeVar

from ..flow.analysis import Analysis
from ..flow.calls import Calls
from ..model import Edit, Model
from ..read.secrets import Secrets

_ModelT = TypeVar("_ModelT", bound=Model)
# Other programs open or match these.
_EXACT = ("path", "files", "called_files", "calls", "rule", "fingerprint", "removes", "edits")


def secrets_of(analysis: Analysis) -> Secrets:
    """The secrets in the skill's own files, and in the skills that it calls."""
    parts = [_own_secrets(analysis), *analysis.result_of(Calls).found(_own_secrets)]
    return Secrets(dict(item for part in parts for item in part))


def _own_secrets(analysis: Analysis) -> list[tuple[str, str]]:
    return analysis.overview.secrets


def without_secrets(result: _ModelT, secrets: Secrets) -> _ModelT:
    def hidden(value: Any, field: str) -> Any:
        if isinstance(value, Model):
            return without_secrets(value, secrets)
        if isinstance(value, list):
            return [hidden(item, field) for item in value]
        if isinstance(value, dict):
            return {key: hidden(item, field) for key, item in value.items()}
        if isinstance(value, str):
            return secrets.blank(value) if field == "excerpt" else secrets.hide(value)
        return value

    if not secrets:
        return result
    return result.model_copy(
        update={field: hidden(value, field) for field, value in result if field not in _EXACT}
    )


def around_secrets(edits: Iterable[Edit], secrets: Secrets) -> list[Edit] | None:
    """The same change in edits that quote no secret, or None if it copies or removes one."""
    narrowed = []
    for edit in edits:
        old, new = secrets.split(edit.old), secrets.split(edit.new)
        if old[1::2] != new[1::2]:
            return None
        done = ""
        for before, after in zip(old, new, strict=True):
            if before != after:
                start, line = edit.start + len(done), edit.line + done.count("\n")
                narrowed.append(Edit(path=edit.path, line=line, start=start, old=before, new=after))
            done += before
    return narrowed
