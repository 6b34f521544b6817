"""What runs on a GPU. bitsandbytes also runs on a CPU, so most of it is tested without one."""

import os
import subprocess
import sys

import numpy as np
import pytest
import torch
import transformers

from newsdemo import UserError
from newsdemo.cli import main
from newsdemo.files.reading import read_pairs
from newsdemo.models import batching, loading, stand_ins
from newsdemo.models.adapter import merged
from newsdemo.models.gpu_check import spare_memory
from newsdemo.models.interfaces import Prompt
from newsdemo.models.judge import Judge
from newsdemo.models.layout import EOS, VOCABULARY
from newsdemo.models.news import NewsModel
from newsdemo.models.pretrained import PretrainedModel
from newsdemo.models.recent import Recent
from newsdemo.models.torch_runtime import TorchRuntime, within_memory
from newsdemo.shipped import EXAMPLES
from newsdemo.text.gist import gist

DEVICE = loading.device()
needs_gpu = pytest.mark.skipif(DEVICE != "cuda", reason="needs a CUDA device")
PAIRS = list(read_pairs(EXAMPLES / "pairs.jsonl"))[:4]
PROMPTS = [Prompt(pair.first.title, " ", pair.second.title) for pair in PAIRS]
GISTS = [(gist(pair.first.title, ""), gist(pair.second.title, "")) for pair in PAIRS]
TEXT = "В Твери открыли новый мост через Волгу. Его строили три года."


def runtime(adapter, eight_bit):
    return TorchRuntime(merged(loading.base_weights(), adapter), DEVICE, eight_bit)


def news_model(eight_bit):
    adapter = loading.BUILTIN_ADAPTER
    model = NewsModel("builtin", adapter, loading.base_vocabulary(), runtime(adapter, eight_bit))
    model.recent = Recent(0)  # every call must reach the network
    return model


@pytest.fixture(scope="module")
def news():
    return news_model(eight_bit=True)


@pytest.fixture(scope="module")
def judge():
    return Judge(loading.base_vocabulary(), runtime(loading.JUDGE_ADAPTER, eight_bit=True))


@pytest.fixture(scope="module")
def pieces():
    return stand_ins.tokenizer_for([TEXT, *(pair.first.text for pair in PAIRS)])


@pytest.fixture(scope="module")
def gpt2(pieces, tmp_path_factory):
    folder = tmp_path_factory.mktemp("gpt2")
    stand_ins.save_gpt2(folder, pieces, {"n_embd": 64, "n_layer": 2, "n_head": 2}, DEVICE)
    return PretrainedModel(str(folder), DEVICE, True, print)


@pytest.fixture(params=["news", "judge", "gpt2"])
def scoring(request, monkeypatch):
    """A model's scoring function, its pairs and a layer, with padded batches on a CPU too."""
    monkeypatch.setattr(batching, "of_one_length", lambda rows, *limits: [list(rows)])
    model = request.getfixturevalue(request.param)
    if request.param == "gpt2":
        return model.log_perplexities, PROMPTS, model.network.transformer.h[0]
    layer = model.network.network.body.layers[0]
    if request.param == "judge":
        return model.log_odds, GISTS, layer
    return model.log_perplexities, PROMPTS, layer


def matrices(network):
    return [weight.dtype for weight in network.parameters() if weight.ndim == 2]


def fit_only(rows, layer):
    def refuse(_, inputs):
        if len(inputs[0]) > rows:
            raise torch.OutOfMemoryError("CUDA out of memory. Tried to allocate 2.00 GiB.")

    return layer.register_forward_pre_hook(refuse)


def test_our_models_are_8_bit_and_share_one_token_table(news, judge):
    one, other = (model.network.network.body for model in (news, judge))
    assert matrices(one.layers) == matrices(other.layers) == [torch.int8] * 48
    assert one.tokens is other.tokens
    assert matrices(one.tokens) == [torch.int8]


def test_every_layer_of_a_gpt2_is_8_bit(gpt2):
    assert matrices(gpt2.network.transformer.h) == [torch.int8] * 8
    full = PretrainedModel(gpt2.name, DEVICE, False, print)
    assert gpt2.log_perplexities(PROMPTS) == pytest.approx(full.log_perplexities(PROMPTS), abs=0.01)


def test_a_t5_scores_and_writes_in_8_bits(pieces, tmp_path):
    config = transformers.T5Config(
        vocab_size=pieces.get_vocab_size(), d_model=64, num_layers=1, decoder_start_token_id=1
    )
    torch.manual_seed(0)
    transformers.T5ForConditionalGeneration(config).save_pretrained(tmp_path)
    transformers.TokenizersBackend(tokenizer_object=pieces).save_pretrained(tmp_path)
    small, full = (PretrainedModel(str(tmp_path), DEVICE, bits, print) for bits in (True, False))
    assert small.network.decoder.block[0].layer[0].SelfAttention.q.weight.dtype == torch.int8
    [ours], [reference] = (model.read(TEXT).score(["Мост открыт"]) for model in (small, full))
    assert ours.fluency == pytest.approx(reference.fluency, abs=0.05)
    assert small.read(TEXT).sample(1) == small.read(TEXT).sample(1)


def test_the_news_model_stays_close_to_full_precision(news):
    full = news_model(eight_bit=False)
    gaps = np.subtract(news.log_perplexities(PROMPTS), full.log_perplexities(PROMPTS))
    assert np.abs(gaps).mean() < 0.05


def test_the_judge_stays_close_to_full_precision(judge):
    full = Judge(judge.vocabulary, runtime(loading.JUDGE_ADAPTER, eight_bit=False))
    assert np.abs(np.subtract(judge.log_odds(GISTS), full.log_odds(GISTS))).mean() < 0.2


def test_decoding_keeps_its_cache_on_the_device_and_agrees_with_one_pass(news, monkeypatch):
    monkeypatch.setattr("newsdemo.models.prefix_tree.ROOM", 2)
    monkeypatch.setattr(torch.Tensor, "__array__", None)  # numpy cannot read a tensor on a GPU
    tree = news.read(TEXT).tree
    title = news.ids("В Твери открыли мост")
    stepwise = 0.0
    for at, token in enumerate((*title, EOS)):
        tree.grow([title[:at]])
        stepwise += np.log(tree.chances(title[:at])[tree.token_of == token].sum())
    assert {part.device.type for part in tree.past} == {DEVICE}
    [draft] = news.read(TEXT).score(["В Твери открыли мост"])
    assert stepwise == pytest.approx(draft.log_probability, abs=1e-3)


def test_the_stand_in_vocabulary_spells_any_id_that_the_network_writes():
    vocabulary = stand_ins.SmallVocabulary([TEXT, *(pair.first.text for pair in PAIRS)])
    assert vocabulary.text(vocabulary.ids(TEXT)) == TEXT
    assert all(map(vocabulary.piece, range(4, VOCABULARY, 1000)))


def test_a_score_is_the_same_alone_in_a_padded_batch_and_after_halving(scoring):
    score, pairs, layer = scoring
    together = score(pairs)
    assert score(pairs[:1]) == pytest.approx(together[:1], abs=1e-3)
    with fit_only(1, layer):
        assert score(pairs) == pytest.approx(together, abs=1e-3)


def test_a_row_that_does_not_fit_alone_is_a_user_error(scoring):
    score, pairs, layer = scoring
    with fit_only(0, layer), pytest.raises(UserError, match="too little free memory"):
        score(pairs)


def test_gpu_batches_mix_lengths_and_are_halved_until_they_fit():
    tried = []

    def work(rows):
        tried.append(len(rows))
        if len(rows) > 2:
            raise batching.OutOfMemory
        return [row.upper() for row in rows]

    rows = ["ccc", "a", "eeeee", "bb", "dddd"]
    assert dict(batching.in_batches(work, rows, "cuda", 1)) == {row: row.upper() for row in rows}
    assert tried == [5, 2, 3, 1, 2]


def test_other_failures_are_not_taken_for_a_lack_of_memory():
    with pytest.raises(RuntimeError, match="shapes"), within_memory():
        torch.ones(2, 3) @ torch.ones(2, 3)


def test_without_a_gpu_the_check_refuses():
    done = subprocess.run(
        [sys.executable, "-m", "newsdemo", "check-gpu", "--random-weights"],
        env=os.environ | {"CUDA_VISIBLE_DEVICES": "-1"},
        capture_output=True,
        text=True,
    )
    assert (done.returncode, done.stdout) == (2, "")
    assert done.stderr.startswith("newsdemo: No CUDA device")


@needs_gpu
def test_with_no_memory_to_spare_it_refuses_and_later_goes_on(news):
    long = TEXT * 30
    before = news.read(long).score(["Мост открыт"])
    with spare_memory(0), pytest.raises(UserError, match="too little free memory"):
        for reading in list(map(news.read, [long] * 50)):
            reading.score(["Мост открыт"])
    assert news.read(long).score(["Мост открыт"]) == before


@needs_gpu
def test_the_check_passes_on_this_gpu(capsys, monkeypatch):
    monkeypatch.setattr(stand_ins, "RUGPT3_LARGE", {"n_embd": 128, "n_layer": 2, "n_head": 2})
    assert main(["check-gpu", "--random-weights"]) == 0
    printed = capsys.readouterr().out
    assert printed.count("\nok ") == 9
    assert "out of memory 0 times" not in printed
