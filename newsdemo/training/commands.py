"""The options of `newsdemo train RECIPE`. Each recipe imports torch only when it runs."""

import math
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from pathlib import Path
from typing import Any

from newsdemo.errors import UserError


def whole(text: str) -> int:
    if not text.isdecimal() or len(text) > 9:
        raise ArgumentTypeError(f"{text} is not a whole number of up to 9 digits")
    return int(text)


def positive(text: str) -> int:
    amount(text)
    return whole(text)


def amount(text: str) -> float:
    if not 0 < float(text) < math.inf:
        raise ArgumentTypeError(f"{text} is not a number above 0")
    return float(text)


def add_recipes(train: ArgumentParser) -> None:
    recipes = train.add_subparsers(required=True, metavar="RECIPE")
    run = ArgumentParser(add_help=False)
    run.add_argument("--dev", type=Path, required=True, metavar="FILE", help="unseen articles")
    run.add_argument(
        "--out", type=Path, required=True, metavar="FOLDER", help="resumes if it has a checkpoint"
    )
    run.add_argument("--checkpoint-every", type=positive, default=150, metavar="STEPS")
    run.add_argument("--seed", type=whole, default=0)

    one = recipes.add_parser("news-model", parents=[run], help=news_model.__doc__)
    one.set_defaults(run=news_model)
    one.add_argument("articles", type=Path, nargs="+", help="files with title and text")
    one.add_argument("--weights", type=amount, nargs="+", help="how often to draw on each file")
    files: dict[str, Any] = {"type": Path, "nargs": "+", "default": [], "metavar": "FILE"}
    one.add_argument("--set-aside", **files, help="pairs, a quarter of which stays out of training")
    one.add_argument("--titles", **files, help="pairs whose titles are learned, without labels")
    one.add_argument("--start-from", type=Path, metavar="FILE", help="a news model to go on from")
    one.add_argument("--steps", type=positive, default=3000)
    one.add_argument("--rate", type=amount, default=5e-4)

    one = recipes.add_parser("headline-model", parents=[run], help=headline_model.__doc__)
    one.set_defaults(run=headline_model)
    one.add_argument("articles", type=Path, help="a file with title and text")
    one.add_argument("--base", required=True, metavar="NAME", help="a Hub id or a folder")
    one.add_argument("--epochs", type=positive, default=5)
    one.add_argument("--batch", type=positive, default=4, help="articles to a step")
    one.add_argument("--rate", type=amount, default=5e-5)
    one.add_argument("--sentences", type=positive, help="cut each text; by default it is whole")

    one = recipes.add_parser("ship", help=ship.__doc__)
    one.set_defaults(run=ship)
    one.add_argument("run_folder", type=Path, help="the --out of `train news-model`")
    one.add_argument("--pairs", type=Path, required=True, metavar="FILE", help="its --set-aside")
    one.add_argument("--described", default="labelled pairs", help="what the page calls them")


def news_model(options: Namespace) -> None:
    """Train the built-in kind of model: an adapter over XLM-R."""
    from newsdemo.training.loop import Schedule
    from newsdemo.training.news_model import Recipe, train

    weights = options.weights or [1.0] * len(options.articles)
    if len(weights) != len(options.articles):
        raise UserError("Give --weights one number for each file of articles.")
    recipe = Recipe(
        articles=options.articles,
        weights=weights,
        set_aside=options.set_aside,
        titles=options.titles,
        dev=options.dev,
        start_from=options.start_from,
        schedule=Schedule(options.steps, options.rate, options.checkpoint_every),
        seed=options.seed,
    )
    print(train(recipe, options.out))


def headline_model(options: Namespace) -> None:
    """Fine-tune a causal or seq2seq model to write headlines, as the paper does."""
    from newsdemo.training.headline_model import Recipe, train

    recipe = Recipe(**{name: getattr(options, name) for name in Recipe.__slots__})
    print(train(recipe, options.out))


def ship(options: Namespace) -> None:
    """Make a trained news model the built-in one, and fit again what depends on it."""
    from newsdemo.training.shipping import ship

    ship(options.run_folder, options.pairs, options.described)
