"""Turn archives and directories into each student's files."""
