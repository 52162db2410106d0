"""A reader per format, downloads and exports."""
