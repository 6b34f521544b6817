"""Count the numbers and names in headlines that their articles do not contain.

    python benchmarks/unsupported.py ARTICLES.jsonl HEADLINES.jsonl

This checks the product from outside, so it imports none of it and has no dictionary: names are
told by their capitals, and compared by their Snowball stems. It reads the whole article.
"""

import json
import re
import sys
from collections import defaultdict
from pathlib import Path
from typing import Any

from nltk.stem.snowball import RussianStemmer

NUMBER = re.compile(r"\d+(?:[.,]\d+)?")
WORD = re.compile(r"[^\W\d_]+")
STEMMER = RussianStemmer()


def rows(path: str) -> list[dict[str, Any]]:
    return [json.loads(line) for line in Path(path).read_bytes().splitlines()]


def plain(text: str) -> str:
    text = re.sub("[\u00ad\u0301\u200b]", "", text)
    return re.sub(r"(?<=\d)\s(?=\d{3}\b)", "", text).replace("ё", "е").replace("Ё", "Е")


def stem(word: str) -> str:
    """Latin letters that look Cyrillic are read as Cyrillic, on both sides alike."""
    return STEMMER.stem(word.translate(str.maketrans("aceopxyABCEHKMOPTX", "асеорхуАВСЕНКМОРТХ")))


def missing(title: str, text: str, common: set[str]) -> list[str]:
    title, text = plain(title), plain(text)
    stated = {number.replace(",", ".") for number in NUMBER.findall(text)}
    stems = {stem(word) for word in WORD.findall(text)}
    numbers = [each for each in NUMBER.findall(title) if each.replace(",", ".") not in stated]
    names = [
        word[0]
        for word in WORD.finditer(title)
        if (word[0][0].isupper() or word[0].isascii())
        and not (opens_a_sentence(title[: word.start()]) and stem(word[0]) in common)
    ]
    # Snowball cuts some forms of one name a letter or two shorter than others.
    return numbers + [
        name
        for name in names
        if not any(
            (known.startswith(stem(name)) or stem(name).startswith(known))
            and abs(len(known) - len(stem(name))) <= (2 if min(len(known), len(name)) > 2 else 0)
            for known in stems
        )
    ]


def opens_a_sentence(before: str) -> bool:
    return not re.search(r"[^.!?:«\"“\s]\s*$", before)


def main(articles: str, headlines: str) -> None:
    texts: defaultdict[Any, str] = defaultdict(str)
    for row in rows(articles):
        texts[row["sample_id"]] += f"\n{row['text']}"
    # A first word is a name unless some article spells it in lower case.
    spelled = {word for text in texts.values() for word in WORD.findall(plain(text))}
    common = {stem(word) for word in spelled if word.islower()}
    written, flagged = rows(headlines), 0
    for row in written:
        if found := missing(row["title"], texts[row["sample_id"]], common):
            flagged += 1
            print(row["sample_id"], found, row["title"])
    print(f"{flagged} of {len(written)} headlines flagged")


if __name__ == "__main__":
    main(*sys.argv[1:])
