"""The jobs of a folder of npm tools. docs/testing.md describes its jobs.json."""

import hashlib
import json
import os
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Job:
    name: str
    args: list[str]
    stdin: str = os.devnull
    exit: int = 0
    sha256: str | None = None  # Of standard output.


def read_jobs(folder: Path) -> list[Job]:
    entries = json.loads((folder / "jobs.json").read_text())
    return [Job(**{key: value for key, value in entry.items() if key in Job.__annotations__}) for entry in entries]


def digest(output: str) -> str:
    return hashlib.sha256(output.encode()).hexdigest()
