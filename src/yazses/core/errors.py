"""Failures that a person can act on. Each message is one line with the cause and the fix."""


class YazsesError(Exception):
    """The job or check failed."""

    exit_status = 1


class SetupError(YazsesError):
    """The usage or the set-up is wrong."""

    exit_status = 2


class NotRunningError(YazsesError):
    """The command needs the running app."""

    exit_status = 3
