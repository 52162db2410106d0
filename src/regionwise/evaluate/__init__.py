"""Benchmarks, and the analyses behind the papers' figures."""
