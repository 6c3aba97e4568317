"""The `pefhc` command, a module for each subcommand."""
