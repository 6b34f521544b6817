"""The recipes of `newsdemo train` for our own models. Each imports torch only when it runs."""

from pathlib import Path
from typing import Any

from newsdemo.cli.options import (
    MODELS,
    OUTPUT,
    Commands,
    Options,
    Parser,
    amount,
    command,
    desk_for,
    positive,
    share,
    whole,
)
from newsdemo.errors import UserError


def add(recipes: Commands) -> None:
    run = Parser(add_help=False)
    run.add_argument(
        "--out", type=Path, required=True, metavar="FOLDER", help="resumes if it has a checkpoint"
    )
    run.add_argument("--checkpoint-every", type=positive, default=150, metavar="STEPS")
    run.add_argument("--seed", type=whole, default=0)
    dev = Parser(add_help=False)
    dev.add_argument("--dev", type=Path, required=True, metavar="FILE", help="unseen articles")
    pairs = Parser(add_help=False)
    pairs.add_argument("pairs", type=Path, nargs="+", help="labelled; a quarter is set aside")
    pairs.add_argument("--labels", type=Path, metavar="FILE", help="more pairs, given as URLs")
    pairs.add_argument("--feed", type=Path, metavar="FILE", help="the articles of --labels")

    one = command(recipes, news_model, run, dev)
    one.add_argument("articles", type=Path, nargs="+", help="files with title and text")
    one.add_argument("--weights", type=amount, nargs="+", help="how often to draw on each file")
    files: dict[str, Any] = {"type": Path, "nargs": "+", "default": [], "metavar": "FILE"}
    one.add_argument("--set-aside", **files, help="pairs, a quarter of which stays out of training")
    one.add_argument("--titles", **files, help="pairs whose titles are learned, without labels")
    one.add_argument("--start-from", type=Path, metavar="FILE", help="a news model to go on from")
    one.add_argument("--keep", type=share, default=0.0, help="of those weights, to blend back in")
    one.add_argument("--steps", type=positive, default=3000)
    one.add_argument("--rate", type=amount, default=5e-4)

    one = command(recipes, headline_model, run, dev)
    one.add_argument("articles", type=Path, help="a file with title and text")
    one.add_argument("--base", required=True, metavar="NAME", help="a Hub id or a folder")
    one.add_argument("--epochs", type=positive, default=5)
    one.add_argument("--batch", type=positive, default=4, help="articles to a step")
    one.add_argument("--rate", type=amount, default=5e-5)
    one.add_argument("--sentences", type=positive, help="cut each text; by default it is whole")

    one = command(recipes, judge, run, pairs)
    one.add_argument("--start-from", type=Path, metavar="FILE", help="by default the news model")
    one.add_argument("--keep", type=share, default=0.0, help="of those weights, to blend back in")
    one.add_argument("--steps", type=positive, default=1500)
    one.add_argument("--rate", type=amount, default=3e-4)

    one = command(recipes, best, pairs, MODELS)
    one.add_argument("--out", type=Path, required=True, metavar="FOLDER", help="for --trained")
    one.add_argument("--judge", type=Path, metavar="FILE", help="by default the shipped one")
    one.add_argument("--seed", type=whole, default=0)

    one = command(recipes, mine, pairs, MODELS, OUTPUT)
    one.add_argument("--count", type=positive, default=1000, help="pairs to find; default 1000")

    one = command(recipes, swap, MODELS)
    one.add_argument("pairs", type=Path, nargs="+", help="labelled; a quarter of them is used")
    one.add_argument("--out", type=Path, required=True, metavar="FOLDER", help="for --trained")
    one.add_argument("--seed", type=whole, default=0)

    one = command(recipes, soundness)
    one.add_argument("checked", type=Path, nargs="+", help="exports of headline reviews")
    one.add_argument("--out", type=Path, required=True, metavar="FOLDER", help="for --trained")

    one = command(recipes, ranker, MODELS)
    one.add_argument("pairs", type=Path, help="labelled headline pairs")
    one.add_argument(
        "--articles",
        type=Path,
        nargs="+",
        default=[],
        metavar="FILE",
        help="titles with texts, to learn which words carry fact; by default our counts are kept",
    )
    one.add_argument("--out", type=Path, required=True, metavar="FOLDER", help="for --trained")
    one.add_argument("--seed", type=whole, default=0)

    one = command(recipes, ship)
    one.add_argument("run_folder", type=Path, help="the --out of `train news-model`")
    one.add_argument("--pairs", type=Path, required=True, metavar="FILE", help="its --set-aside")
    one.add_argument("--described", default="labelled pairs", help="what the page calls them")


def news_model(options: Options) -> None:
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
        keep=options.keep,
    )
    print(train(recipe, options.out))


def headline_model(options: Options) -> None:
    """Fine-tune a causal or seq2seq model to write headlines, as the paper does."""
    from newsdemo.training.headline_model import Recipe, train

    recipe = Recipe(**{name: getattr(options, name) for name in Recipe.__slots__})
    print(train(recipe, options.out))


def judge(options: Options) -> None:
    """Train our cross-encoder, starting from the news model."""
    from newsdemo.models.loading import BUILTIN_ADAPTER
    from newsdemo.training.judge import Recipe, train
    from newsdemo.training.loop import Schedule

    schedule = Schedule(options.steps, options.rate, options.checkpoint_every)
    start = options.start_from or BUILTIN_ADAPTER
    recipe = Recipe(
        options.pairs, options.labels, options.feed, start, options.keep, schedule, options.seed
    )
    print(train(recipe, options.out))


def best(options: Options) -> None:
    """Fit the default same-event method over the cheap signals and a judge."""
    from newsdemo.models.loading import JUDGE_ADAPTER
    from newsdemo.training.best import Recipe, train

    judge = options.judge or JUDGE_ADAPTER
    recipe = Recipe(options.pairs, options.labels, options.feed, judge, options.seed)
    print(train(recipe, desk_for(options), options.precision, options.out))


def mine(options: Options) -> None:
    """Find new pairs to label, in the --feed or else among the articles of the known pairs."""
    from newsdemo.files.writing import write_rows
    from newsdemo.training.articles import sources
    from newsdemo.training.mining import as_row, mine
    from newsdemo.training.pairs import gathered

    known, _ = gathered(options.pairs, options.labels, options.feed)
    feeds, titles = ([options.feed], []) if options.feed else ([], options.pairs)
    articles = [each for file in sources(feeds, titles, options.pairs) for each in file]
    found = mine(desk_for(options).matcher, articles, known, options.count)
    write_rows(map(as_row, found), options.output)


def swap(options: Options) -> None:
    """Choose the swap test's thresholds for a language model."""
    from newsdemo.training.swap import train

    print(train(desk_for(options).perplexity_model, options.pairs, options.seed, options.out))


def soundness(options: Options) -> None:
    """Learn which candidate headlines are grammatical and true, from checked ones."""
    from newsdemo.training.soundness import train

    print(train(options.checked, options.out))


def ranker(options: Options) -> None:
    """Fit the headline ranker over a language model's states."""
    from newsdemo.training.ranker import train

    model = desk_for(options).perplexity_model
    print(train(model, options.pairs, options.articles, options.seed, options.out))


def ship(options: Options) -> None:
    """Make a trained news model the built-in one, and fit again what depends on it."""
    from newsdemo.training.shipping import ship

    ship(options.run_folder, options.pairs, options.described)
