"""Which of two headlines is better."""

from newsdemo.records import Choice, HeadlinePair


def longer(pair: HeadlinePair) -> Choice:
    left, right = len(pair.left.title), len(pair.right.title)
    return "draw" if left == right else "left" if left > right else "right"
