"""What `newsdemo check-gpu` examines: three models, and pairs of the examples to score."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from newsdemo.files.reading import read_articles, read_pairs
from newsdemo.models import loading, stand_ins
from newsdemo.models.adapter import merged
from newsdemo.models.hub import Announce
from newsdemo.models.interfaces import Prompt
from newsdemo.models.judge import Judge
from newsdemo.models.news import NewsModel
from newsdemo.models.pretrained import PretrainedModel
from newsdemo.models.recent import Recent
from newsdemo.models.torch_runtime import TorchRuntime, within_memory
from newsdemo.models.vocabulary import Vocabulary
from newsdemo.shipped import EXAMPLES
from newsdemo.text.gist import gist

EIGHT_BIT, HALF, FULL = "8 bits", "float16", "float32"
PARTNERS = 5  # each example's first article is paired with this many second ones
NATS, LOG_ODDS = 0.05, 0.2  # 5% of a perplexity, and at most 0.05 of a probability


@dataclass(frozen=True, slots=True)
class Subject:
    name: str
    load: Callable[[str], Any]  # given a precision
    score: Callable[[Any, Sequence[Any]], list[float]]
    pairs: Sequence[Any]
    tolerance: float  # of the mean difference between 8 bits and float32
    text: str = ""  # to write a headline for


def subjects(scratch: Path, random_weights: bool, announce: Announce) -> Iterator[Subject]:
    examples = list(read_pairs(EXAMPLES / "pairs.jsonl"))
    pairs = [
        (pair.first, examples[index - shift].second)
        for shift in range(PARTNERS)
        for index, pair in enumerate(examples)
    ]
    prompts = [Prompt(first.title, " ", second.title) for first, second in pairs]
    gists = [(gist(one.title, one.text), gist(other.title, other.text)) for one, other in pairs]
    text = next(read_articles(EXAMPLES / "articles.jsonl")).text
    texts = [f"{each.title} {each.text}" for pair in examples for each in (pair.first, pair.second)]
    vocabulary: Vocabulary
    if random_weights:
        base, vocabulary = scratch / "xlm-roberta.safetensors", stand_ins.SmallVocabulary(texts)
        with within_memory():
            stand_ins.save_xlm_roberta(base, "cuda")
    else:
        base, vocabulary = loading.base_weights(announce), loading.base_vocabulary(announce)

    def runtime(adapter: Path, precision: str) -> TorchRuntime:
        network = merged(base, adapter)
        return TorchRuntime(
            network.half() if precision == HALF else network, "cuda", precision == EIGHT_BIT
        )

    def news_model(precision: str) -> NewsModel:
        adapter = loading.BUILTIN_ADAPTER
        model = NewsModel(loading.BUILTIN, adapter, vocabulary, runtime(adapter, precision))
        model.recent = Recent(0)  # every run must reach the GPU
        return model

    def judge(precision: str) -> Judge:
        return Judge(vocabulary, runtime(loading.JUDGE_ADAPTER, precision))

    yield Subject("the news model", news_model, NewsModel.log_perplexities, prompts, NATS, text)
    yield Subject("the judge", judge, Judge.log_odds, gists, LOG_ODDS)

    pieces = stand_ins.tokenizer_for(texts)
    with within_memory():
        stand_ins.save_gpt2(scratch / "gpt2", pieces, stand_ins.RUGPT3_LARGE, "cuda")
    gpt2 = partial(pretrained, scratch / "gpt2", announce)
    yield Subject(
        "ruGPT-3 Large's shape", gpt2, PretrainedModel.log_perplexities, prompts, NATS, text
    )


def pretrained(folder: Path, announce: Announce, precision: str) -> Any:
    model = loading.load(str(folder), "8bit" if precision == EIGHT_BIT else "full", announce)
    if precision == HALF:
        assert isinstance(model, PretrainedModel)
        model.network.half()
    return model
