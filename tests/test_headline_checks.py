import pytest

from newsdemo.headlines.clauses import clauses
from newsdemo.headlines.consensus import Crowd
from newsdemo.headlines.form import well_made
from newsdemo.headlines.support import Source, rests_on

TEXT = (
    "В Твери при пожаре на складе компании «Волгаснабторг» пострадали 12 человек, двое погибли. "
    "Ущерб в Тверской области составил 1,5 млрд рублей. Огонь тушили 12 марта. Памятники "
    "Александру Пушкину и Михаилу Лермонтову не задеты."
)


@pytest.mark.parametrize(
    ("headline", "unsupported"),
    [
        ("Тверь подсчитывает ущерб от пожара", []),
        ("Два человека погибли на складе «Волгаснабторга»", []),
        ("Пожар обошёлся в полтора миллиарда рублей", []),
        ("Тверские склады горели 12-го марта", []),
        ("Памятник Александру Пушкину уцелел", []),
        ("В Туле горел склад", ["Туле"]),
        ("Россия подсчитывает ущерб", ["Россия"]),
        ("МЧС потушило склад", ["МЧС"]),
        ("Склад Amazon сгорел", ["Amazon"]),
        ("Горел московский склад", ["московский"]),
        ("Россияне пострадали при пожаре", ["Россияне"]),
        ("Пострадали 13 человек", ["13"]),
        ("Пострадали 2 человека", ["2"]),
        ("Трое погибли при пожаре", ["Трое"]),
        ("Ущерб составил 1,5 млн рублей", ["1,5 млн"]),
        ("Ущерб составил 1,5 рубля", ["1,5"]),
        ("Пострадали сотни человек", ["сотни"]),
        ("Сгорел трёхэтажный склад", ["трёхэтажный"]),
        ("Склад сгорел в апреле", ["апреле"]),
        ("Склад сгорелся", ["сгорелся"]),
        ("Сгорел склад «Волгаснабторгк»", ["Волгаснабторгк"]),
        ("Памятник Михаилу Пушкину уцелел", ["Михаилу"]),
    ],
)
def test_what_the_text_does_not_say_is_found(headline, unsupported):
    source = Source(TEXT)
    assert [headline[start:end] for start, end in source.unsupported(headline)] == unsupported
    if not unsupported:
        assert all(source.could_go_on(headline[:end]) for end in range(len(headline)))


@pytest.mark.parametrize("start", ["В Тул", "Пострадали 13", "Трое погибли при", "Склад щъы"])
def test_a_hopeless_start_is_stopped_early(start):
    assert not Source(TEXT).could_go_on(start)


@pytest.mark.parametrize(
    ("headline", "sound"),
    [
        ("В Твери сгорел склад «Волга»", True),
        ('Склад "Волга" сгорел (видео)', True),
        ("Мост откроют в 2027 году", True),
        ("Число пострадавших выросло до 12", True),
        ("В Твери сгорел склад «Волга", False),
        ('В Твери сгорел склад Волга"', False),
        ("В Твери сгорел склад в Твери", False),
        ("Склад сгорел в в Твери", False),
        ("Склад сгорел из-за", False),
        ("Склад сгорел в Тверской", False),
        ("Склад сгорел в новом", False),
        ("Цены выросли на 15", False),
        ("Склад сгорел в Твери,", False),
        ("Склад сгорел", False),
    ],
)
def test_form(headline, sound):
    assert well_made(headline) is sound


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        ("В Твери открыли мост, сообщает мэрия.", ["В Твери открыли мост"]),
        ("Как сообщает мэрия, мост (он платный) открыт.", ["Мост открыт"]),
        (
            "Открыт мост, который строили три года.",
            ["Открыт мост", "Открыт мост, который строили три года"],
        ),
        ("Новый мост через Волгу.", []),
    ],
)
def test_clauses_are_cut_from_the_lead(sentence, expected):
    assert clauses([sentence, "Об этом сообщила мэрия."]) == expected


def test_the_words_that_a_headline_rests_on():
    text = "В Твери при пожаре погибли двое рабочих."
    spans = rests_on("Пожар в Твери унёс жизни 2 человек", text)
    assert [text[start:end] for start, end in spans] == ["Твери", "пожаре", "двое"]


def test_agreement_with_a_crowd():
    crowd = Crowd([("мост открыли", 3), ("мост закрыли", 1)])
    # Words: (1 + 0.75) / (2 + 2). Pairs: 0.75 / (1 + 1).
    assert crowd.agreement("Мост открыли") == pytest.approx(0.4375 + 0.375)
    assert crowd.agreement("склад сгорел") == 0
