"""Self-contained HTML pages, made from finished tables and figures."""
