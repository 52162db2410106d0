"""The benchmarks and the two papers. Nothing else in the library imports them."""
