"""The one exception that a user can cause."""


class UserError(Exception):
    """Bad input or a missing model. The message names the cause and says what to do."""
