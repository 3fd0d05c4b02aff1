"""The parts of scripts/test-random; see docs/differential-testing.md."""
