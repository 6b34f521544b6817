"""Numbers that a host sets in the environment."""

import os

from newsdemo.errors import UserError
from newsdemo.language import _


def setting(name: str, default: int) -> int:
    text = os.environ.get(name) or str(default)
    if not text.isdecimal() or len(text) > 6:
        raise UserError(
            _(
                "{name} must be a whole number of up to 6 digits, not “{text}”.",
                name=name,
                text=text,
            )
        )
    return int(text)
