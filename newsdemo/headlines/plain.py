"""The paper's unchecked decoding, and its baselines. Of a story they read the first article."""

import random
import zlib
from collections.abc import Sequence

from newsdemo.headlines.excerpt import Headline, excerpt
from newsdemo.models.interfaces import Model
from newsdemo.text.sentences import sentences

BEAMS = 4


def beam(model: Model, texts: Sequence[str], count: int) -> Headline:
    read = excerpt(model, texts[0], count)
    drafts = model.read(" ".join(read)).beam(BEAMS)
    titles = list(dict.fromkeys(draft.title for draft in drafts)) or [""]
    return Headline(titles[0], (read,), tuple(titles[1:BEAMS]))


def top_k(model: Model, texts: Sequence[str], count: int, seed: int) -> Headline:
    read = excerpt(model, texts[0], count)
    return Headline(model.read(" ".join(read)).sample(own_seed(texts[0], seed)), (read,))


def lead(texts: Sequence[str]) -> Headline:
    read = tuple(sentences(texts[0], 1))
    return Headline(read[0], (read,))


def random_lead(texts: Sequence[str], seed: int) -> Headline:
    read = tuple(sentences(texts[0], 2))
    return Headline(random.Random(own_seed(texts[0], seed)).choice(read), (read,))


def own_seed(text: str, seed: int) -> int:
    """A seed for each text, so that it gets the same draw alone and inside a file."""
    return zlib.crc32(f"{seed} {text}".encode(errors="replace"))
