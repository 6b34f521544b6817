"""Whether the text that was read supports each number, name, place and word of a headline."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from itertools import pairwise, product

from newsdemo.text.hidden_facts import place_root, states_a_number
from newsdemo.text.morphology import look_up, starts_a_word
from newsdemo.text.numbers import Number, numbers
from newsdemo.text.spelling import plain

Span = tuple[int, int]
WORD = re.compile(r"[^\W\d_]+")
ENDING_OF_A_NUMBER = re.compile(r"(?<=\d-)[а-я]{1,3}\b")  # 5-й, 20-ти
# "Су-34" and "Евро-2020" are names as a whole.
NUMBERED_NAME = re.compile(r"([A-ZА-ЯЁ][^\W\d_]*)[-–]?(\d+)")
AUXILIARIES = {"быть", "мочь", "смочь", "стать"}
DENIAL = re.compile(r"\bне (?:(?:был|буд|с?мо[гж]|ста[лн])\w* )?$", re.IGNORECASE)
PLAIN_SUBJECTS = {"власть", "число", "цена", "курс", "погода", "прогноз", "данные"}


class Source:
    """The text that a model read, indexed for checking headlines against it."""

    def __init__(self, text: str) -> None:
        spelled = WORD.findall(text)
        self.words = {plain(word) for word in spelled}
        self.lemmas = {lemma for word in self.words for lemma in look_up(word).lemmas}
        self.names = {
            lemma for word in spelled if word[0].isupper() for lemma in look_up(word).lemmas
        }
        self.beginnings = {word[:end] for word in self.lemmas for end in range(1, len(word) + 1)}
        without_patronymics = [word for word in spelled if "Patr" not in look_up(word).tags]
        self.full_names = {
            both
            for one, other in (*pairwise(spelled), *pairwise(without_patronymics))
            if other[0].isupper()
            for both in product(look_up(one).lemmas, look_up(other).lemmas)
        }
        self.numbered_names = {
            (lemma, digits)
            for name, digits in re.findall(r"([^\W\d_]+)[-– ]?(\d+)", text)
            for lemma in look_up(name).lemmas
        }
        self.denials: defaultdict[str, set[bool]] = defaultdict(set)
        for _, lemma, denied in predicates(text):
            self.denials[lemma].add(denied)
        self.numbers = numbers(text)
        self.digits = re.findall(r"\d+", text)
        self.supports_word = cache(self.judge_word)

    def unsupported(self, headline: str) -> list[Span]:
        """Where the headline says what the text does not, or spells a word that does not exist."""
        spans = [
            (n.start, n.end)
            for n in numbers(headline)
            if not self.supports_number(n) or self.loses_its_unit(n, headline)
        ]
        spans += [
            name.span()
            for name in NUMBERED_NAME.finditer(headline)
            if not {(lemma, name[2]) for lemma in look_up(name[1]).lemmas} & self.numbered_names
        ]
        spans += [
            span
            for span, lemma, denied in predicates(headline)
            if denied not in self.denials.get(lemma, {False})
        ]
        return sorted({*spans, *self.unsupported_words(headline)})

    def could_go_on(self, start: str) -> bool:
        """Whether a headline that starts so may yet be supported. Its last word may grow."""
        finished = re.sub(r"[^\W_]+$", "", start)
        if any(self.unsupported_words(finished)):
            return False
        # The last number may still grow, or gain a scale word.
        for number in numbers(finished):
            if finished[number.end :].strip(" .,:") and not self.supports_number(number):
                return False
        last = start[len(finished) :]
        if last.isdecimal():
            return any(digits.startswith(last) for digits in self.digits)
        if not last.isalpha() or plain(last) in self.beginnings:
            return True
        inflected = len(last) > 3 and plain(last)[: max(3, len(last) - 3)] in self.beginnings
        if last[0].isupper() and not opens_a_sentence(finished):
            return inflected
        return inflected or starts_a_word(last) or bool(ENDING_OF_A_NUMBER.search(start[-5:]))

    def supports_number(self, number: Number) -> bool:
        if number.value is None:
            return any(stated.scale == number.scale for stated in self.numbers)
        # Digits are only ever copied, so that a reader can find them in the text.
        return any(
            (stated.value, stated.scale) == (number.value, number.scale)
            and (stated.in_digits or not number.in_digits)
            and (stated.unit == number.unit or not (stated.unit and number.unit))
            for stated in self.numbers
        )

    def loses_its_unit(self, number: Number, headline: str) -> bool:
        """A sum or a percentage that ends the headline bare."""
        same = [stated for stated in self.numbers if stated.value == number.value]
        bare = number.end == len(headline) and not number.unit and number.scale == 1
        return bare and all(stated.unit not in (None, "people") for stated in same)

    def unsupported_words(self, headline: str) -> Iterator[Span]:
        before = None
        for word in WORD.finditer(headline):
            if ENDING_OF_A_NUMBER.match(headline, word.start()):
                continue
            if not self.supports_word(word[0], opens_a_sentence(headline[: word.start()])):
                yield word.span()
            elif (
                before and word.start() == before.end() + 1 and self.mixes_names(before[0], word[0])
            ):
                yield before.span()
            before = word

    def judge_word(self, word: str, first: bool) -> bool:
        entry = look_up(word)
        if plain(word) in self.words:
            return True
        if not entry.known:
            # Another form of a name or term that the dictionary lacks, but not a garbled one.
            return any(entry.lemmas & look_up(near).lemmas for near in self.same_stem(word))
        if word[0].isupper() and (not first or entry.may_be_proper or word[1:2].isupper()):
            ordinary = first and not entry.proper and entry.lemma in self.lemmas
            return ordinary or bool(entry.lemmas & self.names)
        if entry.lemmas & self.lemmas:
            return True
        if entry.proper or states_a_number(word):
            return False
        # "Зенит" and "Дума" are common nouns too, and at the start a capital tells nothing.
        if word[0].isupper() and {"NOUN", "inan"} <= entry.tags:
            return entry.lemma in PLAIN_SUBJECTS
        root = place_root(word)
        return root is None or (len(root) > 3 and root in self.beginnings)

    def same_stem(self, word: str) -> list[str]:
        stem = plain(word)[: max(3, len(word) - 3)]
        return [other for other in self.words if other.startswith(stem) and len(other) > 3]

    def mixes_names(self, first: str, second: str) -> bool:
        """Halves of two names joined, as in "Михаил Пушкин" or "Великий Тагил"."""
        one = look_up(first)
        if not (first[0].isupper() and second[0].isupper()):
            return False
        half = "Name" in one.tags or ("ADJF" in one.tags and one.lemmas & self.names)
        return bool(half) and not set(product(one.lemmas, look_up(second).lemmas)) & self.full_names


def predicates(text: str) -> Iterator[tuple[Span, str, bool]]:
    """Each verb's place and lemma, and whether a "не" stands before it or before its auxiliary."""
    for word in WORD.finditer(text):
        entry = look_up(word[0])
        if entry.tags & {"VERB", "PRTS", "INFN"} and entry.lemma not in AUXILIARIES:
            before = text[max(0, word.start() - 30) : word.start()]
            yield word.span(), entry.lemma, bool(DENIAL.search(before))


def rests_on(headline: str, text: str) -> list[Span]:
    """Where the text has the headline's content words and numbers."""
    stated = {(number.value, number.scale) for number in numbers(headline)}
    used = {lemma for word in WORD.findall(headline) for lemma in look_up(word).lemmas}
    spans = [(n.start, n.end) for n in numbers(text) if (n.value, n.scale) in stated]
    return sorted(
        spans
        + [
            word.span()
            for word in WORD.finditer(text)
            if is_content(word[0])
            and look_up(word[0]).lemmas & used
            and not any(start <= word.start() < end for start, end in spans)
        ]
    )


def opens_a_sentence(before: str) -> bool:
    return before.rstrip()[-1:] in ("", ".", "!", "?", ":")


def is_content(word: str) -> bool:
    return (
        not look_up(word).tags & {"PREP", "CONJ", "PRCL", "NPRO", "Apro", "INTJ"} and len(word) > 1
    )
