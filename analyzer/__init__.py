"""Finds where an Agent Skill goes wrong when nobody is at the keyboard."""

from importlib import import_module
from typing import TYPE_CHECKING

from .errors import InputError

__all__ = [
    "Finding",
    "InputError",
    "Problem",
    "Report",
    "SkillReport",
    "analyze",
    "analyze_many",
    "analyze_text",
]

if TYPE_CHECKING:
    from .api import analyze, analyze_many, analyze_text
    from .model import Finding, Problem, Report, SkillReport
else:

    def __getattr__(name):
        # Imported on first use, so that a command pays only for the stages that it needs.
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(".model" if name[0].isupper() else ".api", __name__), name)
