"""Every message has its Russian, and says the same in it."""

import ast
import json
import pickle
import re
from copy import copy, deepcopy
from string import Formatter

import pytest

from newsdemo.errors import UserError
from newsdemo.files.reading import read_pairs
from newsdemo.language import RUSSIAN, _, russian, speaking
from newsdemo.matching.perplexity import PROMPTS
from newsdemo.methods import TABLE
from newsdemo.records import Task
from newsdemo.review.records import Choice, Status
from newsdemo.scoring.exports import board_file
from newsdemo.scoring.gold import METRICS
from newsdemo.scoring.report import score_files
from newsdemo.shipped import EXAMPLES, PACKAGE, manifest
from newsdemo.ui.translation import IN_A_SCRIPT, language_of


def written_out():
    for path in sorted(PACKAGE.rglob("*.py")):
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Call) and getattr(node.func, "id", "") == "_":
                assert not isinstance(node.args[0], ast.JoinedStr), (path, node.lineno)
                if isinstance(node.args[0], ast.Constant):
                    yield node.args[0].value
    for path in sorted(PACKAGE.rglob("*.js")):
        yield from IN_A_SCRIPT.findall(path.read_text("utf-8"))


def looked_up():
    """Those that reach `_` in a variable."""
    yield from (method.summary for method in TABLE)
    yield from (*PROMPTS.values(), *map(str, (*Task, *Choice, *Status)))
    yield from (title for metrics in METRICS.values() for title in metrics.titles.values())
    yield from (each["chosen_on"].split(" ", 1)[1] for each in manifest()["calibrations"])
    yield from ("invented example pairs", "labelled pairs", "perplexity", "score", "no model")
    for line in (EXAMPLES / "pairs.jsonl").read_bytes().splitlines():
        yield json.loads(line)["kind"].capitalize()


def fields(text):
    return {name: spec for _text, name, spec, _how in Formatter().parse(text) if name}


def test_the_catalogue_has_every_message_and_no_other():
    assert {*written_out(), *looked_up()} == set(russian())


def test_a_translation_keeps_its_placeholders_and_tags():
    for english, translation in russian().items():
        ours, theirs = fields(english), fields(translation)
        assert ours.keys() == theirs.keys(), english
        assert all(theirs[name].count("|") == 2 * ours[name].count("|") for name in ours), english
        assert re.findall("</?[a-z].*?>", english) == re.findall("</?[a-z].*?>", translation)


@pytest.mark.parametrize(
    ("count", "english", "translation"),
    [
        (0, "0 stories", "0 сюжетов"),
        (1, "1 story", "1 сюжет"),
        (3, "3 stories", "3 сюжета"),
        (11, "11 stories", "11 сюжетов"),
        (112, "112 stories", "112 сюжетов"),
        (1021, "1,021 stories", "1\xa0021 сюжет"),
    ],
)
def test_plurals(count, english, translation):
    phrase = _("{count:story|stories}", count=count)
    with speaking(RUSSIAN):
        assert str(phrase) == translation
    assert str(phrase) == english


@pytest.mark.parametrize(
    ("header", "language"),
    [("ru-RU,ru;q=0.9,en;q=0.8", "ru"), ("en-GB,ru;q=0.9", "en"), ("rue", "en"), ("", "en")],
)
def test_the_browsers_first_language_counts(header, language):
    assert language_of({"accept-language": header}) == language


def test_an_error_is_told_in_its_readers_language_and_quotes_the_file_as_it_is(tmp_path):
    path = tmp_path / "{none}.csv"
    path.write_text("first_title,second_title,quality\na,b,Cancel\n")
    with pytest.raises(UserError) as caught:
        list(read_pairs(path))
    assert str(caught.value) == "{none}.csv, row 2: quality “Cancel” is not OK or BAD."
    with speaking(RUSSIAN):
        told = str(caught.value)
    assert told == "{none}.csv, строка 2: quality “Cancel” не подходит, нужно OK или BAD."


def test_errors_and_results_can_leave_a_worker_process(desk, tmp_path):
    (path := tmp_path / "pairs.csv").write_text("first_title,second_title,quality\na,b,Cancel\n")
    with pytest.raises(UserError) as caught:
        list(read_pairs(path))
    arrived = pickle.loads(pickle.dumps(caught.value))
    assert (type(arrived), str(arrived)) == (UserError, str(caught.value))
    compared = desk.comparison("В Твери погибли 2 человека", "В Туле погибли 5 человек")
    results = [compared, compared.reasons, desk.headline("В Твери открыли мост.")]
    assert pickle.loads(pickle.dumps(results)) == results


@pytest.mark.parametrize("duplicate", [copy, deepcopy])
def test_a_copy_of_a_message_still_follows_its_reader(duplicate):
    message = duplicate(_("The article"))
    with speaking(RUSSIAN):
        assert str(message) == russian()["The article"]


@pytest.mark.parametrize("extension", ["csv", "md", "tex"])
def test_an_export_is_english_whoever_asks(tmp_path, extension):
    gold, short = tmp_path / "gold.csv", tmp_path / "short.csv"
    gold.write_text("id,quality\n1,OK\n2,BAD\n2,BAD\n")
    short.write_text("id,quality\n1,OK\n")
    english = board_file(score_files(gold, [gold, short]), extension, tmp_path).read_bytes()
    with speaking(RUSSIAN):
        board = score_files(gold, [gold, short])
        assert "нет ответов" in str(board.refused[0])
        assert board_file(board, extension, tmp_path).read_bytes() == english
