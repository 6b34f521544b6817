"""The one exception that a user can cause."""


class UserError(Exception):
    """Bad input or a missing model. The message names the cause and says what to do."""

    def __reduce__(self) -> tuple[type["UserError"], tuple[str]]:
        """It may come from a pool of processes, which could not call a subclass's __init__."""
        return UserError, (str(self),)
