"""The workflow's own needs: settings, the sample sheet, jobs and the command line."""
