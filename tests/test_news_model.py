"""The shipped model, in each of its runtimes."""

import json
import math
import os
import subprocess
import sys
from contextlib import nullcontext
from itertools import product
from unittest.mock import Mock

import numpy as np
import psutil
import pytest
import torch
from transformers import AutoModel

from newsdemo import Desk
from newsdemo.files.reading import read_pairs
from newsdemo.matching import perplexity
from newsdemo.models import layout, loading
from newsdemo.models.adapter import untrained
from newsdemo.models.chances import Chances
from newsdemo.models.interfaces import Prompt
from newsdemo.models.news import COPY_ODDS
from newsdemo.shipped import EXAMPLES, manifest
from newsdemo.training.news_model import loss

TEXT = "В Твери открыли новый мост через Волгу. Его строили три года, сообщила компания Ωmega."
PAIRS = list(read_pairs(EXAMPLES / "pairs.jsonl"))[:12]


@pytest.fixture(scope="module")
def full():
    return loading.load(loading.BUILTIN, "full")


def test_the_manifest_describes_the_shipped_weights(desk):
    checksums = {each["precision"]: each["checksum"] for each in manifest()["calibrations"]}
    assert checksums == dict.fromkeys(loading.PRECISIONS, desk.perplexity_model.checksum)
    assert set(desk.calibration.thresholds) == set(perplexity.PROMPTS)


@torch.inference_mode()
def test_the_untrained_body_is_xlm_roberta():
    ids = torch.tensor([[layout.BOS, *loading.base_vocabulary().ids(TEXT), layout.EOS]])
    size = ids.shape[1]
    body = untrained(loading.base_weights(), torch.arange(10)).body
    ours = body(ids, torch.arange(size)[None] + 2, torch.ones(1, size, size, dtype=torch.bool))[0]
    theirs = AutoModel.from_pretrained(loading.BASE)(ids).last_hidden_state
    torch.testing.assert_close(ours, theirs, atol=1e-3, rtol=1e-3)


def test_cached_decoding_agrees_with_one_pass(full):
    reading = full.read(TEXT)
    best = reading.beam(4)[0]
    row = layout.Row(full.ids(TEXT), ((*full.ids(best.title), layout.EOS),))
    one_pass = full.log_probabilities([row])[row]
    assert best.log_probability == pytest.approx(one_pass, abs=1e-3)
    among_others = reading.score(["Мост закрыли на ремонт", best.title])[1]
    assert among_others.log_probability == pytest.approx(one_pass, abs=1e-3)


def test_guessing_ahead_saves_passes_and_changes_no_headline(full, monkeypatch):
    passes = Mock(wraps=full.network.body)
    monkeypatch.setattr(full.network, "body", passes)
    guessed, fewer = full.read(TEXT).beam(4), passes.call_count
    monkeypatch.setattr("newsdemo.models.guessing.Guesser.after", lambda *given: iter(()))
    plain = full.read(TEXT).beam(4)
    assert [draft.title for draft in guessed] == [draft.title for draft in plain]
    assert fewer < passes.call_count - fewer


def test_a_search_keeps_one_shape_of_pass_while_its_cache_has_room(full, monkeypatch):
    passes = Mock(wraps=full.network.body)
    monkeypatch.setattr(full.network, "body", passes)
    monkeypatch.setattr("newsdemo.models.prefix_tree.ROOM", 256)
    full.read(TEXT).beam(4)
    _, *steps = (call.args[2].shape for call in passes.call_args_list)
    assert len(steps) > 2
    assert len(set(steps)) == 1


@pytest.mark.parametrize("before", [[], ["Мост открыт"]])
def test_a_reading_goes_on_after_a_pass_that_failed(full, monkeypatch, before):
    reading, title = full.read(TEXT), ["В Твери открыли мост"]
    reading.score(before)
    with monkeypatch.context() as patch, pytest.raises(MemoryError):
        patch.setattr(full.network, "head", Mock(side_effect=MemoryError))
        reading.score(title)
    expected = full.read(TEXT).score(title)[0].log_probability
    assert reading.score(title)[0].log_probability == pytest.approx(expected, abs=1e-3)


@torch.inference_mode()
def test_the_training_loss_is_the_likelihood_that_is_served(full, monkeypatch):
    monkeypatch.setitem(COPY_ODDS, layout.Cue.HEADLINE, 1)
    monkeypatch.setattr(torch, "autocast", lambda *given: nullcontext())
    titles = ["Ωmega открыла мост", "Через Волгу построили новый мост"]
    rows = [layout.Row(full.ids(TEXT[:at]), (full.ids(t),)) for at in (None, 39) for t in titles]
    rows.pop(2)  # it needs <unk>, whose share only scoring works out
    served = -sum(full.log_probabilities(rows).values())
    assert float(loss(full.network.network, full.columns, rows)) == pytest.approx(served, abs=1e-2)


@pytest.mark.parametrize("seed", range(20))
def test_a_places_weight_goes_to_its_column(seed):
    chance = np.random.default_rng(seed)
    words, places = chance.dirichlet(np.ones(9), 3), chance.exponential(size=(3, 6))
    homes, odds = chance.integers(0, 9 + 6, 6), 10 ** chance.uniform(0, 6)
    expected = np.hstack([words, np.zeros_like(places)])
    for place, home in enumerate(homes):
        expected[:, home] += places[:, place]
    expected[:, list(set(homes) - {0, 1, 2, 3})] *= odds
    expected /= expected.sum(1, keepdims=True)
    chances = Chances(words, places, homes, odds)
    np.testing.assert_allclose([chances.all(at) for at in range(3)], expected, rtol=1e-5)
    used = [*range(9), *homes]
    np.testing.assert_allclose([chances.of(2, column) for column in used], expected[2, used])


def test_a_result_is_not_overwritten_by_the_next_call(desk):
    body, mask = desk.headline_model.network.body, np.ones((1, 8, 8), np.bool_)
    first = body(np.full((1, 8), 5), np.full((1, 8), 5), mask)
    before = first.copy()
    assert (body(np.full((1, 8), 6), np.full((1, 8), 5), mask) != before).any()
    assert (first == before).all()


def test_a_row_is_read_once_for_all_the_methods_that_need_it(full, monkeypatch):
    prompt = Prompt("Река замёрзла", " ", "На реке встал лёд")
    before = full.log_perplexities([prompt])
    with monkeypatch.context() as patch:
        patch.setattr(full.network, "body", None)
        assert full.log_perplexities([prompt]) == before
        [alone] = full.surprises([("", prompt.first)])
    [after] = full.surprises([(prompt.first, prompt.second)])
    full.recent.forget()
    again = full.surprises([("", prompt.first), (prompt.first, prompt.second)])
    assert again == [alone, after]


def test_any_token_of_the_context_can_be_copied(full):
    tree = full.read(TEXT).tree
    tree.grow([()])
    chances = tree.chances(())
    rare = set(full.ids(TEXT)) - set(full.shortlist)
    assert rare
    assert rare <= set(tree.token_of[chances > 0])
    assert chances.sum() == pytest.approx(1, abs=1e-4)


def test_raised_copy_odds_are_still_probabilities(full, monkeypatch):
    context = full.ids("мост открыт")
    copied, new = context[0], full.ids("город")[0]
    rows = {token: layout.Row(context, ((token,),)) for token in {*context, new}}
    monkeypatch.setitem(COPY_ODDS, layout.Cue.HEADLINE, 1)
    plain = full.log_probabilities(list(rows.values()))
    monkeypatch.setitem(COPY_ODDS, layout.Cue.HEADLINE, 50)
    raised = full.log_probabilities(list(rows.values()))
    total = 1 + 49 * sum(math.exp(plain[rows[token]]) for token in set(context))
    assert raised[rows[copied]] == pytest.approx(
        plain[rows[copied]] + math.log(50 / total), abs=1e-3
    )
    assert raised[rows[new]] == pytest.approx(plain[rows[new]] - math.log(total), abs=1e-3)


def test_perplexity_is_the_two_parts_mean_surprise(full):
    first, second = full.ids("в твери открыли мост"), full.ids("мост через волгу достроен")
    rows = [
        layout.Row((), (first,), layout.Cue.FOLDED_HEADLINE),
        layout.Row(first, (second,), layout.Cue.FOLDED_HEADLINE),
    ]
    expected = -sum(full.log_probabilities(rows).values()) / (len(first) + len(second))
    prompt = Prompt("В Твери открыли мост", " ", "Мост через Волгу достроен")
    assert full.log_perplexities([prompt]) == [pytest.approx(expected)]


def test_the_int8_runtime_stays_close_to_full_precision(desk, full):
    assert "int8" in desk.perplexity_model.runtime
    eight_bit, reference = (
        np.array(perplexity.scores(model, PAIRS, "perplexity"))
        for model in (desk.perplexity_model, full)
    )
    assert np.abs(eight_bit - reference).mean() < 0.05


def test_new_shapes_do_not_pile_up_in_memory(desk):
    def megabytes_after(pasts):
        for past, tokens in product(pasts, range(1, 5)):
            cache = [np.zeros((1, layout.HEADS, past, 64), np.float32)] * 2 * layout.LAYERS
            ids, mask = np.full((1, tokens), 5), np.ones((1, tokens, past + tokens), np.bool_)
            desk.headline_model.network.body(ids, ids, mask, past=cache)
        return psutil.Process().memory_info().rss >> 20

    settled = megabytes_after(range(26, 76))
    assert megabytes_after(range(1, 26)) - settled < 40  # unbounded, these take 130


def test_the_int8_runtime_is_right_without_avx512(full, tmp_path):
    file = tmp_path / "pairs.jsonl"
    file.write_bytes(b"".join((EXAMPLES / "pairs.jsonl").read_bytes().splitlines(True)[:4]))
    command = [sys.executable, "-m", "newsdemo", "match", file, "--method", "perplexity"]
    rows = subprocess.check_output(command, env=os.environ | {"ONEDNN_MAX_CPU_ISA": "AVX2"})
    scores = [json.loads(row)["score"] for row in rows.splitlines()]
    assert scores == pytest.approx(perplexity.scores(full, PAIRS[:4], "perplexity"), abs=0.1)


def test_without_openvino_it_says_so_and_runs_at_full_precision(monkeypatch, capsys):
    monkeypatch.setitem(sys.modules, "openvino", None)
    desk = Desk()
    assert math.isfinite(desk.perplexity_model.log_perplexities([Prompt("мост", " ", "мост")])[0])
    assert "float32" in desk.signature("perplexity")
    assert "OpenVINO is not installed" in capsys.readouterr().err
