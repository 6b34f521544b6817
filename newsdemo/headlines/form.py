"""Whether a headline is well made, whatever it says. Each rule names one fault."""

import re

from newsdemo.headlines.support import WORD, is_content
from newsdemo.text.morphology import look_up

MARKS = {"«": "»", "(": ")", "[": "]", "“": "”", "„": "“"}
DANGLING = {"PREP", "CONJ", "PRCL"}


def unbalanced(headline: str) -> bool:
    expected: list[str] = []
    for mark in headline:
        if expected and mark == expected[-1]:
            expected.pop()
        elif mark in MARKS:
            expected.append(MARKS[mark])
        elif mark in MARKS.values():
            return True
    return bool(expected) or headline.count('"') % 2 == 1


def without_stray_marks(headline: str) -> str:
    return re.sub(r'[][«»()“”„"]', "", headline) if unbalanced(headline) else headline


def repeats_itself(headline: str) -> bool:
    words = WORD.findall(headline)
    lemmas = [look_up(word).lemma for word in words if is_content(word)]
    lemmas += re.findall(r"\d[\d.,:]*\d", headline)
    stutters = re.search(r"\b(\w+) \1\b", headline, re.IGNORECASE)
    return bool(stutters) or len(set(lemmas)) < len(lemmas)


def breaks_off(headline: str) -> bool:
    if re.search(r"[,:;—–-]$|\.\.\.$|…$", headline):
        return True
    *_, before, last = ["", "", *headline.split()]
    if not last.replace("-", "").isalpha():
        # "до 15" and "на 3,5" wait for their unit; a year needs none.
        counts = re.fullmatch(r"\d{1,3}(?:[.,]\d+)?", last)
        return bool(counts and "PREP" in look_up(before).tags and before.lower() != "до")
    tags = look_up(last).tags
    if last[0].isupper():
        return bool("ADJF" in tags and re.search(r"[сц]к(ой|ом|ую|ая)$", last))
    if tags & {"ADJF", "PRTF"} and before:
        return bool(look_up(before).tags & {"PREP", "CONJ"}) or "Apro" in tags
    return bool(tags & DANGLING) or look_up(last).lemma in ("более", "менее", "почти", "быть")


def says_too_little(headline: str) -> bool:
    return len(headline.split()) < 3


def well_made(headline: str) -> bool:
    return not any(
        fault(headline) for fault in (says_too_little, unbalanced, repeats_itself, breaks_off)
    )
