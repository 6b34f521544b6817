"""Whether the text that was read supports each number, name, place and word of a headline."""

import re
from collections.abc import Iterator
from functools import cache
from itertools import pairwise

from newsdemo.text.morphology import look_up, starts_a_word
from newsdemo.text.numbers import Number, numbers

Span = tuple[int, int]
WORD = re.compile(r"[^\W\d_]+")
ENDING_OF_A_NUMBER = re.compile(r"(?<=\d-)[а-я]{1,3}\b")  # 5-й, 20-ти
# "Псковский" and "россиянин" name a place without a capital letter.
OF_A_PLACE = re.compile(r"([сц]к(ий|ой|и)|[ая]нин|[аяеи]нка|[еа]ц|[иа]ч(ка)?|[яа]к|[яа]чка|щина)$")
OF_NO_PLACE = re.compile(
    r".*(ческий|тельский|врач|матч)|детский|женский|мужской|городской|сельский|морской|гражданский"
    r"|полицейский|медицинский|президентский|банковский|пассажирский|месяц|конец|отец|знак|признак"
    r"|владелец|певец|боец|продавец|младенец|женщина|гражданин|новинка|оценка|пловец|рыбак|дворец"
)
# "Двухлетний" and "полгода" hold a number.
COUNTED = re.compile(
    r"(одно|двух|тр[её]х|четыр[её]х|(пят|шест|сем|восьм|девят|десят|\w+дцат)и|сорока|сто|полу?)"
    r"(лет|год|месяч|недел|днев|час|этаж|комнат|кратн|метр|тысяч|миллион|процент)"
)
# A month or a weekday states a date as a number does.
DATES = re.compile(
    r"январь|февраль|март|апрель|май|июнь|июль|август|сентябрь|октябрь|ноябрь|декабрь"
    r"|понедельник|вторник|четверг|пятница|суббота|воскресенье"
)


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
        self.full_names = {
            (first, second)
            for one, other in pairwise(spelled)
            if one[0].isupper() and other[0].isupper()
            for first in look_up(one).lemmas
            for second in look_up(other).lemmas
        }
        self.numbers = numbers(text)
        self.digits = re.findall(r"\d+", text)
        self.supports_word = cache(self.judge_word)

    def unsupported(self, headline: str) -> list[Span]:
        """Where the headline says what the text does not, or spells a word that does not exist."""
        spans = [(n.start, n.end) for n in numbers(headline) if not self.supports_number(n)]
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
            for stated in self.numbers
        )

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
        if entry.proper or DATES.fullmatch(entry.lemma) or COUNTED.match(entry.lemma):
            return False
        if OF_A_PLACE.search(entry.lemma) and not OF_NO_PLACE.fullmatch(entry.lemma):
            root = OF_A_PLACE.sub("", entry.lemma)
            return len(root) > 3 and root in self.beginnings
        return True

    def same_stem(self, word: str) -> list[str]:
        stem = plain(word)[: max(3, len(word) - 3)]
        return [other for other in self.words if other.startswith(stem) and len(other) > 3]

    def mixes_names(self, first: str, second: str) -> bool:
        """One person's first name with another's surname."""
        one, other = look_up(first), look_up(second)
        if not (first[0].isupper() and second[0].isupper() and "Name" in one.tags):
            return False
        pairs = {(name, surname) for name in one.lemmas for surname in other.lemmas}
        return not pairs & self.full_names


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


def plain(word: str) -> str:
    return word.lower().replace("ё", "е")


def opens_a_sentence(before: str) -> bool:
    return before.rstrip(' «"“(')[-1:] in ("", ".", "!", "?", ":")


def is_content(word: str) -> bool:
    return (
        not look_up(word).tags & {"PREP", "CONJ", "PRCL", "NPRO", "Apro", "INTJ"} and len(word) > 1
    )
