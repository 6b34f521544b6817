"""The recipes of `newsdemo train` for the papers' methods. The defaults are the papers' own."""

from pathlib import Path
from typing import Any, TypeVar

from newsdemo.cli.options import (
    ONE_MODEL,
    Commands,
    Options,
    Parser,
    amount,
    command,
    positive,
    whole,
)

T = TypeVar("T")


def add(recipes: Commands) -> None:
    pairs = Parser(add_help=False)
    pairs.add_argument("pairs", type=Path, nargs="+", help="labelled; a quarter is set aside")
    pairs.add_argument("--out", type=Path, required=True, metavar="FOLDER", help="for --trained")
    pairs.add_argument("--sample", type=positive, metavar="PAIRS", help="train on only so many")
    pairs.add_argument("--seed", type=whole, default=0)

    case = Parser(add_help=False)
    case.add_argument("--keep-case", action="store_true", help="read case and punctuation")
    model = Parser(add_help=False, parents=[case, ONE_MODEL])

    add_trees(command(recipes, catboost_states, pairs, model), iterations=1000)
    add_trees(command(recipes, catboost_perplexities, pairs, model), iterations=10_000)
    one = command(recipes, catboost_vectors, pairs)
    add_trees(one, iterations=1000)
    one.add_argument(
        "--vectors", default="navec", metavar="FILE", help="fastText's .vec or .bin, or navec"
    )

    one = command(recipes, svc, pairs)
    one.add_argument("--vocabulary", type=positive, default=10_000, metavar="WORDS")
    one.add_argument("--cost", type=amount, default=1.0, help="C: lower is more regularised")

    one = command(recipes, cross_encoder, pairs, case)
    one.add_argument(
        "--base", default="DeepPavlov/rubert-base-cased", help="a Hub id or a folder (%(default)s)"
    )
    one.add_argument("--rank", type=positive, help="train an adapter, not the whole model")
    one.add_argument("--tokens", type=positive, default=512, help="of both articles together")
    one.add_argument("--text-tokens", type=whole, default=200, help="of a text; 0 for headlines")
    one.add_argument("--keep-digits", action="store_true", help="do not spell numbers out")
    one.add_argument("--splits", type=positive, default=3, help="models; the best three are kept")
    one.add_argument("--epochs", type=positive, default=3)
    one.add_argument("--batch", type=positive, default=4, help="pairs to a step")
    one.add_argument("--rate", type=amount, default=2e-5)
    one.add_argument("--bfloat16", action="store_true", help="faster where the hardware has it")
    one.add_argument("--checkpoint-every", type=positive, default=1000, metavar="STEPS")


def add_trees(one: Parser, iterations: int) -> None:
    one.add_argument("--words", type=positive, help="of an article to embed; by default, all")
    one.add_argument("--iterations", type=positive, default=iterations)
    one.add_argument("--rate", type=amount, help="by default CatBoost chooses it")
    one.add_argument("--borders", type=positive, default=254, help="for a feature; fewer is faster")


def filled(kind: type[T], options: Options, **given: Any) -> T:
    """A dataclass whose fields are the options of the same names."""
    values = vars(options) | given
    return kind(**{name: values[name] for name in kind.__annotations__})


def catboost_states(options: Options) -> None:
    """Fit the paper's CatBoost on a language model's pooled states."""
    fit_on_states("catboost-states", options, perplexities=False)


def catboost_perplexities(options: Options) -> None:
    """Fit the paper's CatBoost on pooled states and the four perplexities."""
    fit_on_states("catboost-perplexities", options, perplexities=True)


def fit_on_states(name: str, options: Options, perplexities: bool) -> None:
    from newsdemo.desk import Desk
    from newsdemo.matching.embedded import Features
    from newsdemo.training.embedded import Recipe, train

    model = Desk(options.models, precision=options.precision).perplexity_model
    features = Features(model, options.words, options.keep_case, model if perplexities else None)
    print(train(name, features, filled(Recipe, options), options.out))


def catboost_vectors(options: Options) -> None:
    """Fit the paper's CatBoost on static word vectors."""
    from newsdemo.matching.embedded import Features
    from newsdemo.models.loading import to_stderr
    from newsdemo.models.word_vectors import WordVectors
    from newsdemo.training.embedded import Recipe, train

    features = Features(WordVectors(options.vectors, to_stderr), options.words)
    print(train("catboost-vectors", features, filled(Recipe, options), options.out))


def svc(options: Options) -> None:
    """Fit the paper's linear SVC on the words of the headlines."""
    from newsdemo.training.svc import Recipe, train

    print(train(filled(Recipe, options), options.out))


def cross_encoder(options: Options) -> None:
    """Train the paper's cross-encoders, for `cross-encoder` and its vote. Run again to resume."""
    from newsdemo.matching.cross_encoder import Layout
    from newsdemo.training.cross_encoder import Recipe, train

    print(train(filled(Recipe, options, layout=filled(Layout, options)), options.out))
