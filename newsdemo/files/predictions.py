"""Results as rows in the shared task's fields, which `score` reads back."""

from typing import Any

from newsdemo.records import Choice, HeadlinePair, Pair, PerplexityVerdict, Story, Verdict


def match_row(pair: Pair, verdict: Verdict) -> dict[str, Any]:
    row = {
        **dict(pair.ids),
        **filled(first_url=pair.first.url, second_url=pair.second.url),
        "quality": "OK" if verdict.same_event else "BAD",
        "score": float(verdict.score),
        "threshold": float(verdict.threshold),
    }
    if isinstance(verdict, PerplexityVerdict):
        row["perplexity"] = verdict.perplexity
        row["perplexity_threshold"] = verdict.perplexity_threshold
    return row


def headline_row(story: Story, title: str) -> dict[str, Any]:
    return {"sample_id": story.id, "title": title}


def pick_row(pair: HeadlinePair, choice: Choice) -> dict[str, Any]:
    urls = filled(left_url=pair.left.url, right_url=pair.right.url)
    return {**dict(pair.ids), **urls, "quality": choice}


def filled(**fields: str) -> dict[str, str]:
    return {name: value for name, value in fields.items() if value}
