"""Words that state a place, a number or a date without a capital letter or a digit."""

import re

from newsdemo.text.morphology import look_up

PLACE_ENDING = re.compile(r"([сц]к(ий|ой|и)|[ая]нин|[аяеи]нка|[еа]ц|[иа]ч(ка)?|[яа]к|[яа]чка)$")
IRREGULAR = re.compile(
    r"(француз|грек|греч(еский|анка)|тур(ок|ка|чанка)|грузин|немка|полька|чех|швед|финн|серб|узбек"
    r"|таджик|киргиз|казах|белорус|осетин|татарин|араб|еврей|цыган|румын|венгр|болгарин|хорват"
    r"|латыш|курд|одессит|подмосковный|француженка)(ка)?"
)
NO_PLACE = re.compile(
    r".*(ческий|тельский|врач|сменка)|детский|женский|мужской|городской|сельский|морской"
    r"|гражданский|полицейский|медицинский|президентский|губернаторский|банковский|пассажирский"
    r"|авторский|отец|владелец|певец|боец|продавец|младенец|гражданин|пловец|рыбак|моряк|маньяк|рак"
)
NUMBER_INSIDE = re.compile(
    r"(двух?|тр[её]х|четыр[её]х|(пят|шест|сем|восьм|девят|десят|\w+дцат)и|сорока)\w{4,}"
    r"|(одно|сто|пол|полу|много)(лет|год|меся|недел|дн[ея]|час|этаж|комнат|кратн|тысяч|милли)\w*"
    r"|(удво|утро|удваива|утраива)(ить|ть|ение)\w*|оба"
)
DATE = re.compile(
    r"январь|февраль|март|апрель|май|июнь|июль|август|сентябрь|октябрь|ноябрь|декабрь"
    r"|понедельник|вторник|среда|четверг|пятница|суббота|воскресенье"
)


def place_root(word: str) -> str | None:
    """Such as "псков" for "псковский" and "росси" for "россиянин", if it has one."""
    entry = look_up(word)
    if IRREGULAR.fullmatch(entry.lemma):
        return entry.lemma
    could_be = entry.tags & {"ADJF", "ADVB"} or {"NOUN", "anim"} <= entry.tags
    if could_be and len(word) > 4 and not NO_PLACE.fullmatch(entry.lemma):
        root, endings = PLACE_ENDING.subn("", entry.lemma)
        return root if endings else None
    return None


def states_a_number(word: str) -> bool:
    """As "двухэтажный", "удвоился" and "апрель" do."""
    lemma = look_up(word).lemma
    return bool(NUMBER_INSIDE.fullmatch(lemma) or DATE.fullmatch(lemma))
