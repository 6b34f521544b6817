"""Our tokens against those of XLM-R's tokenizer in transformers."""

import pytest
from transformers import AutoTokenizer

from newsdemo.files.reading import read_articles
from newsdemo.models import loading
from newsdemo.models.layout import MASK, UNKNOWN
from newsdemo.shipped import EXAMPLES

ODD = ["Дом № 5 — за 1,5 млн ₽…", "ёлка\u00a0и  йод\n", "«iPhone 11» 🙂 中文", "мост \ue000 мост"]


@pytest.fixture(scope="module")
def vocabulary():
    return loading.base_vocabulary()


def test_ids_and_their_text_are_xlm_robertas(vocabulary):
    theirs = AutoTokenizer.from_pretrained(loading.BASE)
    for text in [*ODD, *(each.text for each in read_articles(EXAMPLES / "articles.jsonl"))]:
        ids = theirs.encode(text, add_special_tokens=False)
        assert vocabulary.split(text) == ids
        assert vocabulary.text(ids) == theirs.decode(ids, skip_special_tokens=True)


def test_special_tokens_typed_in_a_text_are_only_text(vocabulary):
    typed = "<s> мост <mask> <pad> </s> <unk>"
    assert all(UNKNOWN < token < MASK for token in vocabulary.ids(typed))
    assert vocabulary.text(vocabulary.ids(typed)) == typed


@pytest.mark.parametrize("blank", ["", " \n", "\u200b"])
def test_a_blank_text_still_has_a_token(vocabulary, blank):
    assert vocabulary.ids(blank) == (UNKNOWN,)
