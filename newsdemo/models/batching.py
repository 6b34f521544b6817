"""Batches of similar length, so that little work goes into padding."""

from collections.abc import Iterator, Sequence


def by_token_budget(lengths: Sequence[int], budget: int) -> Iterator[list[int]]:
    """Group indices, shortest first, so that a padded batch holds at most `budget` tokens."""
    batch: list[int] = []
    for index in sorted(range(len(lengths)), key=lengths.__getitem__):
        if batch and (len(batch) + 1) * lengths[index] > budget:
            yield batch
            batch = []
        batch.append(index)
    if batch:
        yield batch
