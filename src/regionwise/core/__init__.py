"""What every package shares. Only `arrays` and `parallel` need more than the standard library."""
