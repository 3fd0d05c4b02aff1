"""What the test and benchmark runners share."""

from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
