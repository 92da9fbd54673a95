"""The installed version."""

from importlib import metadata


def version() -> str:
    return metadata.version("skill-asymmetry")
