"""The numbers that a text states, in digits or in words."""

import re
from dataclasses import dataclass, replace
from decimal import Decimal

from newsdemo.text.morphology import look_up

SPELLED = {
    "0": "ноль нуль",
    "0.5": "половина",
    "1": "один первый",
    "1.5": "полтора",
    "2": "два двое второй вдвое дважды вдвоем",
    "3": "три трое третий втрое трижды втроем треть",
    "4": "четыре четверо четвертый вчетверо четырежды четверть",
    "5": "пять пятеро пятый впятеро",
    "6": "шесть шестеро шестой",
    "7": "семь семеро седьмой",
    "8": "восемь восьмеро восьмой",
    "9": "девять девятеро девятый",
    "10": "десять десятеро десятый",
    "11": "одиннадцать одиннадцатый",
    "12": "двенадцать двенадцатый",
    "13": "тринадцать тринадцатый",
    "14": "четырнадцать четырнадцатый",
    "15": "пятнадцать пятнадцатый",
    "16": "шестнадцать шестнадцатый",
    "17": "семнадцать семнадцатый",
    "18": "восемнадцать восемнадцатый",
    "19": "девятнадцать девятнадцатый",
    "20": "двадцать двадцатый",
    "30": "тридцать тридцатый",
    "40": "сорок сороковой",
    "50": "пятьдесят пятидесятый полсотни",
    "60": "шестьдесят шестидесятый",
    "70": "семьдесят семидесятый",
    "80": "восемьдесят восьмидесятый",
    "90": "девяносто девяностый",
    "100": "сто сотый",
    "200": "двести",
    "300": "триста",
    "400": "четыреста",
    "500": "пятьсот",
    "600": "шестьсот",
    "700": "семьсот",
    "800": "восемьсот",
    "900": "девятьсот",
    "5e5": "полмиллиона полумиллион",
    "5e8": "полмиллиарда полумиллиард",
}
SCALES = {
    "1e1": "десяток десятка",
    "1e2": "сотня",
    "1e3": "тысяча тыс",
    "1e6": "миллион млн",
    "1e9": "миллиард млрд",
    "1e12": "триллион трлн",
}
VALUE_OF, SCALE_OF = (
    {lemma: Decimal(value) for value, lemmas in table.items() for lemma in lemmas.split()}
    for table in (SPELLED, SCALES)
)
# The units that are most often mistaken for each other.
UNIT = re.compile(
    r"\.? ?(?:(?P<percent>%|процент)|(?P<rouble>₽|руб)|(?P<dollar>\$|долл)|(?P<euro>€|евро\b)"
    r"|(?P<hryvnia>грн|грив)|(?P<tenge>тенге)|(?P<people>человек)|(?P<years>лет\b|-лет)|(?P<date>"
    r"январ|феврал|марта|апрел|мая\b|июн|июл|август|сентябр|октябр|ноябр|декабр))"
)
TOKEN = re.compile(r"\d{1,3}(?: \d{3})+\b|\d+(?:[.,:]\d+)*|[^\W\d_]+")


@dataclass(frozen=True, slots=True)
class Number:
    start: int
    end: int
    # None for a bare "тысячи". A date, time or score that is not one number stays a string.
    value: Decimal | str | None
    scale: Decimal = Decimal(1)
    in_digits: bool = False
    unit: str | None = None


def numbers(text: str) -> list[Number]:
    """Each number of a tidy text, with its scale word: "1,5 млрд" and "сорок два" are one each."""
    found: list[Number] = []
    for token in TOKEN.finditer(text):
        last = found[-1] if found and text[found[-1].end : token.start()] in ("", " ") else None
        if token[0][0].isdecimal():
            digits = token[0].replace(" ", "").replace(",", ".")
            plain = ":" not in digits and digits.count(".") < 2
            found.append(
                Number(*token.span(), Decimal(digits) if plain else digits, in_digits=True)
            )
        elif scale := SCALE_OF.get(look_up(token[0]).lemma):
            if last and last.scale == 1:
                found[-1] = Number(last.start, token.end(), last.value, scale, last.in_digits)
            else:
                found.append(Number(*token.span(), None, scale))
        elif (value := VALUE_OF.get(look_up(token[0]).lemma)) is not None:
            if last and not last.in_digits and last.scale == 1 and leaves_room(last.value, value):
                found[-1] = Number(last.start, token.end(), Decimal(last.value or 0) + value)
            else:
                found.append(Number(*token.span(), value))
    return [replace(number, unit=unit_of(number, text)) for number in found]


def unit_of(number: Number, text: str) -> str | None:
    if sign := {"$": "dollar", "€": "euro"}.get(text[number.start - 1 : number.start]):
        return sign
    after = UNIT.match(text, number.end)
    return after.lastgroup if after else None


def leaves_room(first: Decimal | str | None, second: Decimal) -> bool:
    """Whether "first second" is one number, as "сто двадцать" is and "два три" is not."""
    if not isinstance(first, Decimal) or first < 20:
        return False
    return (first % 100 == 0 and second < 100) or (first % 10 == 0 and second < 10)
