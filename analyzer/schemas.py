"""The published JSON Schemas. Write them with `python -m asymmetry.schemas reports/schemas`."""

import json
import sys
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import Field, TypeAdapter

from .brief.result import Brief
from .fixes.json_report import SuggestReport
from .judge.baseline import BaselineFile
from .judge.comparison import Comparison
from .load.answers import AnswersFile
from .load.config_model import Config
from .model import Problem, Report, SkillReport
from .runs.repair.result import Proposal
from .runs.result import Audit


class SkillLine(SkillReport):
    schema_version: Literal[1]
    type: Literal["skill"]


class ProblemLine(Problem):
    schema_version: Literal[1]
    type: Literal["error", "skipped"]


_PUBLISHED: dict[str, Any] = {
    "report": Report,
    "report-line": Annotated[SkillLine | ProblemLine, Field(title="One line of --format jsonl")],
    "audit": Audit,
    "brief": Brief,
    "diff": Comparison,
    "suggest": SuggestReport,
    "repair": Proposal,
    "config": Config,
    "baseline": BaselineFile,
    "answers": AnswersFile,
}


def schemas() -> dict[str, dict[str, Any]]:
    """The published schemas, by file name."""
    dialect = {"$schema": "https://json-schema.org/draft/2020-12/schema"}
    return {
        f"{name}.schema.json": dialect | TypeAdapter(model).json_schema(mode="serialization")
        for name, model in _PUBLISHED.items()
    }


if __name__ == "__main__":
    for file_name, schema in schemas().items():
        Path(sys.argv[1], file_name).write_text(json.dumps(schema, indent=2) + "\n", "utf-8")
