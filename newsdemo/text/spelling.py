"""One spelling for what outlets write in different ways."""

import re
import unicodedata

# The last range is halves of emoji, which a script leaves when it cuts a text short.
INVISIBLE = re.compile("[\u00ad\u0301\u200b-\u200f\u2060\ufeff\ud800-\udfff]")
WORD = re.compile(r"[^\W_]+")
CYRILLIC = re.compile("[а-яёА-ЯЁ]")
LOOK_ALIKES = "aceopxyABCEHKMOPTXë"
TO_CYRILLIC = str.maketrans(LOOK_ALIKES, "асеорхуАВСЕНКМОРТХё")
MIXED_WORD = re.compile(
    rf"\b(?=\w*[{LOOK_ALIKES}])(?=\w*[а-яёА-ЯЁ])[а-яёА-ЯЁ{LOOK_ALIKES}]+\b",
)


def tidy(text: str) -> str:
    """The text on one line, without invisible marks or Latin letters inside Russian words."""
    text = INVISIBLE.sub("", unicodedata.normalize("NFC", text))
    text = MIXED_WORD.sub(lambda word: word[0].translate(TO_CYRILLIC), text)
    return " ".join(text.split())


def plain(text: str) -> str:
    """Lower case, with ё as е."""
    return text.lower().replace("ё", "е")


def words(text: str) -> list[str]:
    """Lower-case words and numbers, with ё as е."""
    return WORD.findall(plain(tidy(text)))


def fold(text: str) -> str:
    """The text with nothing left of its case and punctuation."""
    return " ".join(words(text))


def stems(text: str, letters: int = 4) -> set[str]:
    """Rough stems of the content words: enough to tell how much two texts overlap."""
    return {word[:letters] for word in words(text) if len(word) > 2}


def is_russian(text: str) -> bool:
    letters = sum(map(str.isalpha, text))
    neighbours = len(re.findall("[іїєґўјљњћђәғқңөұүһ]", text.lower()))
    return len(CYRILLIC.findall(text)) > 0.4 * letters and neighbours < 0.02 * letters
