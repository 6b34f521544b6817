import csv
import json
import random

import pytest
from openpyxl import load_workbook

from newsdemo.errors import UserError
from newsdemo.files.predictions import match_row
from newsdemo.files.reading import read_articles, read_pairs
from newsdemo.files.writing import write_rows
from newsdemo.records import PerplexityVerdict

FORMULAS = ["=1+1", "+7 человек", "-5 градусов", "@редакция", "\t=1"]
PIECES = ["мост", "Ёлка", "новости", "'", '"', ",", ";", "\t", "\n", "=", "-", "\u2028", "\x0b"]
PIECES += [" ", "«»", "😀", "_x0041_"]


@pytest.mark.parametrize("extension", ["jsonl", "json", "csv", "tsv", "xlsx", "csv.gz"])
def test_any_text_is_read_back_as_written(tmp_path, extension):
    chance = random.Random(extension)
    titles = ["".join(chance.choices(PIECES, k=6)).strip() + "я" for _ in range(200)]
    path = tmp_path / f"out.{extension}"
    # The second column first appears in the second row.
    write_rows([{"url": "a", "text": "б"}, *({"title": title} for title in titles)], path)
    assert [article.title for article in read_articles(path)] == ["", *titles]


def test_a_formula_stays_text_and_a_number_a_number(tmp_path):
    rows = [{"title": title, "score": -1.5} for title in FORMULAS]
    write_rows(rows, tmp_path / "out.csv")
    write_rows(rows, tmp_path / "out.xlsx")
    text = (tmp_path / "out.csv").read_text(encoding="utf-8")
    assert list(csv.reader(text.splitlines())) == [
        ["\ufefftitle", "score"],
        *([f"'{title}", "-1.5"] for title in FORMULAS),
    ]
    _, *cells = load_workbook(tmp_path / "out.xlsx").active.rows
    assert [(a.value, a.data_type, b.value) for a, b in cells] == [(t, "s", -1.5) for t in FORMULAS]


def test_a_tsv_of_urls_has_no_byte_order_mark(tmp_path):
    write_rows([{"first_url": "a", "metrics": {"f1": 0.5}}], tmp_path / "out.tsv")
    assert (tmp_path / "out.tsv").read_bytes() == b"first_url\tf1\r\na\t0.5\r\n"


@pytest.mark.parametrize("name", ["out.jsonl", "out.csv", "out.xlsx"])
def test_a_failed_run_leaves_the_good_file(tmp_path, name):
    def failing():
        yield {"title": "Мост"}
        raise UserError("row 2 is broken")

    (tmp_path / name).write_text("good")
    with pytest.raises(UserError, match="row 2"):
        write_rows(failing(), tmp_path / name)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["good"]


@pytest.mark.parametrize("name", ["out.docx", "absent/out.csv", "folder.csv"])
def test_a_bad_destination_is_refused_before_any_work(tmp_path, name):
    (tmp_path / "folder.csv").mkdir()
    rows = iter([{"title": "Мост"}])
    with pytest.raises(UserError, match="Cannot write"):
        write_rows(rows, tmp_path / name)
    assert list(rows)


def test_a_verdict_echoes_the_pair_as_given(tmp_path, capsys):
    given = {"pair_id": "007", "first_id": 1, "second_id": 2, "first_url": "a", "second_url": "b"}
    path = tmp_path / "pairs.jsonl"
    path.write_text(json.dumps(given | {"first_title": "Мост", "second_text": "Снег"}))
    write_rows((match_row(pair, PerplexityVerdict(0, -1)) for pair in read_pairs(path)), None)
    assert json.loads(capsys.readouterr().out) == given | {
        "quality": "OK",
        "score": 0,
        "threshold": -1,
        "perplexity": 1,
        "perplexity_threshold": pytest.approx(2.71828, abs=1e-5),
    }
