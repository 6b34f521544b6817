"""The part of an article that a model reads, and the headline that comes of it."""

from dataclasses import dataclass

from newsdemo.headlines.support import Source, Span
from newsdemo.models.interfaces import Model
from newsdemo.text.sentences import sentences

Excerpt = tuple[str, ...]  # leading sentences


@dataclass(frozen=True, slots=True)
class Headline:
    title: str
    excerpts: tuple[Excerpt, ...]  # what was read of each article
    alternatives: tuple[str, ...] = ()

    @property
    def unsupported(self) -> list[Span]:
        """The numbers, names and non-words in the title that the text read does not contain."""
        return Source(" ".join(map(" ".join, self.excerpts))).unsupported(self.title)


def excerpt(model: Model, text: str, count: int) -> Excerpt:
    """The first `count` sentences, or as many whole ones as the model's window holds."""
    read = sentences(text, count)
    while len(read) > 1 and not model.fits(" ".join(read)):
        read.pop()
    return tuple(read)
