"""Messages in the reader's language. The English in the code is the key to russian.toml."""

import tomllib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from numbers import Real
from pathlib import Path
from string import Formatter
from typing import Any

ENGLISH, RUSSIAN = "en", "ru"
RUSSIAN_DIGITS = str.maketrans({",": "\N{NO-BREAK SPACE}", ".": ","})

spoken = ContextVar("language", default=ENGLISH)


@contextmanager
def speaking(language: str) -> Iterator[None]:
    before = spoken.set(language)
    try:
        yield
    finally:
        spoken.reset(before)


class Phrase(str):
    """Words that `str()` or an f-string says anew, in the language of whoever reads them then.

    So a background job needs no language, and one note can be Russian on the page and English
    in an export. Joining or slicing gives a plain string, which stays as it is.
    """

    say: Callable[[], str]

    def __new__(cls, say: Callable[[], str]) -> "Phrase":
        phrase = super().__new__(cls, say())
        phrase.say = say
        return phrase

    def __str__(self) -> str:
        return Phrase(self.say)

    def __format__(self, spec: str) -> str:
        return format(self.say(), spec)

    def __copy__(self) -> "Phrase":
        return Phrase(self.say)

    def __deepcopy__(self, copied: object) -> "Phrase":
        return Phrase(self.say)

    def __reduce__(self) -> tuple[Any, ...]:
        """Another process gets the words as they are now."""
        return str, (self.say(),)


class Wording(Formatter):
    """`str.format`, with the language's digits, and `{count:story|stories}` for "3 stories"."""

    def format_field(self, value: Any, spec: str) -> str:
        if "|" in spec:
            forms = spec.split("|")
            form = russian_plural(value) if len(forms) == 3 else value != 1
            return f"{number(value)} {forms[form]}"
        return number(value, spec) if isinstance(value, Real) else format(value, spec)


def _(english: str, /, **values: object) -> str:
    def say() -> str:
        words = russian().get(english, english) if spoken.get() == RUSSIAN else english
        return Wording().format(words, **values) if values else words

    return Phrase(say)


def number(value: Any, spec: str = ",") -> str:
    digits = format(value, spec)
    return digits.translate(RUSSIAN_DIGITS) if spoken.get() == RUSSIAN else digits


def russian_plural(count: int) -> int:
    """0 for «1 сюжет», 1 for «2 сюжета», 2 for «5 сюжетов»."""
    if 11 <= count % 100 <= 14:
        return 2
    return {1: 0, 2: 1, 3: 1, 4: 1}.get(count % 10, 2)


@cache
def russian() -> dict[str, str]:
    return tomllib.loads(Path(__file__).with_name("russian.toml").read_text(encoding="utf-8"))
