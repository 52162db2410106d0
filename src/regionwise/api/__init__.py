"""The public functions: AnnData in and out. A file per stage, so that editing one reruns one."""
