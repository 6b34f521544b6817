"""How fast `newsdemo score` is, beside the official calls.

    python benchmarks/scoring.py ru_clustering_0527_urls_final.tsv stories-test.jsonl

The first file is a gold of pairs with URLs, the second a gold of headlines. Submissions are made
from them with a fixed seed. Our times cover reading the files, the metrics and the intervals;
the official calls are given their strings ready in memory.
"""

import argparse
import gc
import random
import subprocess
import sys
import time
from collections.abc import Callable
from functools import partial
from itertools import cycle, islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from nltk.translate.bleu_score import corpus_bleu
from razdel import tokenize
from rouge_metric import PyRouge

from newsdemo.files.reading import read_stories
from newsdemo.files.writing import write_rows
from newsdemo.scoring.gold import read_gold
from newsdemo.scoring.report import as_rows, score_files

SUBMISSIONS = 5
STORIES = 5_000


def pair_files(source: Path, times: int, folder: Path) -> list[Path]:
    gold, chance = read_gold(source), random.Random(0)
    rows = [
        (f"{first}#{copy}", f"{second}#{copy}", label)
        for copy in range(times)
        for (first, second), label in zip(
            gold.keys["first_url", "second_url"], gold.labels, strict=True
        )
    ]
    paths = [folder / f"pairs-{times}-{number}.tsv" for number in range(1 + SUBMISSIONS)]
    for number, path in enumerate(paths):
        flipped = ((a, b, label != (chance.random() < 0.04 * number)) for a, b, label in rows)
        write_rows(
            (
                {"first_url": a, "second_url": b, "quality": "OK" if ok else "BAD"}
                for a, b, ok in flipped
            ),
            path,
        )
        chance.shuffle(rows)
    return paths


def headlines(source: Path, count: int) -> tuple[list[str], list[list[str]]]:
    """Titles and their references. A number makes each string new, so no cache can help."""
    titles, references = [], []
    for number, story in enumerate(islice(cycle(read_stories(source)), count)):
        titles.append(" ".join([*story.articles[0].text.split()[:9], str(number)]))
        references.append([f"{article.title} {number}" for article in story.articles])
    return titles, references


def headline_files(source: Path, count: int, folder: Path) -> list[Path]:
    titles, references = headlines(source, count)
    gold, submission = folder / f"stories-{count}.jsonl", folder / f"titles-{count}.jsonl"
    rows = ({"sample_id": n, "title": each} for n, real in enumerate(references) for each in real)
    write_rows(rows, gold)
    write_rows(({"sample_id": n, "title": each} for n, each in enumerate(titles)), submission)
    return [gold, submission]


def official(titles: list[str], references: list[list[str]]) -> tuple[float, float]:
    def prepared(text: str) -> str:
        return " ".join(token.text for token in tokenize(text.strip())).lower()

    ours = [prepared(title) for title in titles]
    theirs = [[prepared(title) for title in real] for real in references]
    rouge = PyRouge(rouge_n=(1, 2), rouge_l=True, multi_ref_mode="best").evaluate(ours, theirs)
    return sum(each["f"] for each in rouge.values()) / 3, corpus_bleu(theirs, ours)


def scored(paths: list[Path]) -> dict[str, float]:
    board = score_files(paths[0], paths[1:])
    assert not board.refused, board.refused
    return as_rows(board)[0]["metrics"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("pairs", type=Path)
    parser.add_argument("headlines", type=Path)
    parser.add_argument("--cpu-time", action="store_true", help="for a machine that is busy")
    options = parser.parse_args()
    clock = time.process_time if options.cpu_time else time.perf_counter

    def timed(work: Callable[[], Any], clock: Callable[[], float] = clock) -> tuple[float, Any]:
        gc.collect()
        started = clock()
        result = work()
        return clock() - started, result

    with TemporaryDirectory() as name:
        folder = Path(name)
        paths = pair_files(options.pairs, 1, folder)
        command = [sys.executable, "-m", "newsdemo", "score", *paths]
        whole, _ = timed(partial(subprocess.check_output, command), time.perf_counter)
        small, _ = timed(partial(scored, paths))
        big, _ = timed(partial(scored, pair_files(options.pairs, 10, folder)))
        print(f"Pairs, {SUBMISSIONS} submissions: {small:.2f} s; the whole command {whole:.2f} s")
        print(f"Ten times the pairs: {big:.2f} s, {big / small:.1f} times as long")

        theirs, expected = timed(partial(official, *headlines(options.headlines, STORIES)))
        small, figures = timed(partial(scored, headline_files(options.headlines, STORIES, folder)))
        print(
            f"{STORIES:,} stories: {small:.2f} s, {small / theirs:.2f} times the official calls' "
            f"{theirs:.2f} s; ROUGE differs by {abs(figures['rouge'] - expected[0]):.0e}, "
            f"BLEU by {abs(figures['bleu'] - expected[1]):.0e}"
        )
        big, _ = timed(partial(scored, headline_files(options.headlines, 10 * STORIES, folder)))
        print(f"Ten times the stories: {big:.2f} s, {big / small:.1f} times as long")


if __name__ == "__main__":
    main()
