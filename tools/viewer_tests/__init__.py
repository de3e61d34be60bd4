"""The tests that tools/check-viewer runs."""
