"""The paper's recipe: fine-tune a whole model on BOS, ": ", text, ": ", title, EOS."""

import math
import random
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import count, islice
from pathlib import Path

import torch
from torch import Tensor

from newsdemo.models.loading import device, to_stderr
from newsdemo.models.pretrained import PretrainedModel
from newsdemo.text.sentences import lead
from newsdemo.text.spelling import tidy
from newsdemo.training.articles import titled_articles
from newsdemo.training.loop import Schedule, fit, open_run

Example = tuple[list[int], list[int]]  # source and target tokens


@dataclass(frozen=True, slots=True)
class Recipe:
    articles: Path
    dev: Path
    base: str
    epochs: int
    batch: int
    rate: float
    sentences: int | None
    checkpoint_every: int
    seed: int


def train(recipe: Recipe, folder: Path) -> Path:
    """Return the folder of the trained model, which `--headline-model` takes."""
    files = [titled_articles(path) for path in (recipe.articles, recipe.dev)]
    open_run(folder, recipe)
    torch.manual_seed(recipe.seed)
    model = PretrainedModel(recipe.base, device(), False, to_stderr)
    examples, dev = (
        [
            (model.source(lead(each.text, recipe.sentences)), model.target(tidy(each.title)))
            for each in articles
        ]
        for articles in files
    )

    def loss(example: Example) -> Tensor:
        source, target = example
        if model.seq2seq:
            return model.losses(source, target).mean()
        # A causal model learns the whole string, as ordinary language-model fine-tuning does.
        return model.losses(source[:1], source[1:] + target).mean()

    def shuffled() -> Iterator[Example]:
        for epoch in count():
            yield from random.Random(f"{recipe.seed} {epoch}").sample(examples, len(examples))

    def losses_from(step: int) -> Iterator[Iterable[Tensor]]:
        stream = islice(shuffled(), step * recipe.batch, None)
        while True:
            model.network.train()
            yield (loss(example) / recipe.batch for example in islice(stream, recipe.batch))

    def checkpoint() -> float:
        model.network.eval().save_pretrained(folder / "model")
        model.tokenizer.save_pretrained(folder / "model")
        return float(torch.cat([model.losses(*example) for example in dev]).mean())

    steps = math.ceil(recipe.epochs * len(examples) / recipe.batch)
    schedule = Schedule(steps, recipe.rate, recipe.checkpoint_every)
    fit(dict(model.network.named_parameters()), losses_from, checkpoint, schedule, folder)
    return folder / "model"
