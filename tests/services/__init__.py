"""Tests that need servers. As a package, its conftest does not hide the one above it."""
