"""Headlines cut from the lead. They use the article's own words, so they invent nothing."""

import re
from collections.abc import Sequence

from newsdemo.text.morphology import has_verb

LONGEST = 18  # words
SAYS = (
    r"(?:сообщ|переда|пиш|заяв|рассказ|отме[тч]|уточн|информир|говорит|следует|свидетельств"
    r"|ста(?:ло|новится) известно|выясн|узнал)"
)
SOURCE_FIRST = re.compile(rf"^(?:Как {SAYS}|По (?:данным|информации|сообщени\w+) )[^,]*, ")
SOURCE_LAST = re.compile(rf",(?: [—–-])? (?:о ч[её]м |об этом |как )?{SAYS}.*$")
ASIDE = re.compile(r" \([^()]*\)")
# A sentence stays true when it is cut before one of these.
AFTERTHOUGHT = re.compile(
    r", (?:котор\w+|где|чтобы|а|при этом|в том числе|поскольку|так как|после) "
)
NEEDS_WHAT_CAME_BEFORE = re.compile(
    r"(?:Об этом|Эт[оаи]\w*|Он[аио]?|Е[гм][оу]|Е[её]|Их|Там|Так\w*|Однако|Но|А|И|При этом|Кроме"
    r"|Напомним|Ранее|Соответствующ\w+|По (?:его|е[её]|их))\b|[«\"“—–-]"
)


def clauses(sentences: Sequence[str]) -> list[str]:
    found = []
    for place, sentence in enumerate(sentences[:2]):
        if place and NEEDS_WHAT_CAME_BEFORE.match(sentence):
            continue
        whole = bare(sentence)
        cuts = [whole[: cut.start()] for cut in AFTERTHOUGHT.finditer(whole)]
        found += [
            cut for cut in (*cuts[:1], whole) if len(cut.split()) <= LONGEST and has_verb(cut)
        ]
    return list(dict.fromkeys(found))


def bare(sentence: str) -> str:
    """The sentence without who reported it, its asides and its full stop."""
    clause = SOURCE_LAST.sub("", SOURCE_FIRST.sub("", ASIDE.sub("", sentence))).rstrip(" .,:;…")
    return clause[:1].upper() + clause[1:] if clause else sentence
