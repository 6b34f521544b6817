"""Our default: write several headlines that the text supports, and keep the one ranked first."""

from collections.abc import Sequence

from newsdemo.headlines import form
from newsdemo.headlines.clauses import bare, clauses
from newsdemo.headlines.excerpt import Excerpt, Headline, excerpt
from newsdemo.headlines.ranking import ranked
from newsdemo.headlines.support import Source
from newsdemo.models.interfaces import Draft, Model
from newsdemo.text.spelling import stems

BEAMS = 4
ALTERNATIVES = 3
LAST_RESORT_WORDS = 50
DISTINCT = 0.8  # the most that an alternative's stems may overlap those of a headline above it


def write(model: Model, texts: Sequence[str], count: int) -> Headline:
    excerpts = tuple(excerpt(model, text, count) for text in texts)
    distinct = sorted(set(excerpts))  # neither reprints nor row order may sway the choice
    drafts = {read: candidates(model, read) for read in distinct}
    titles = ranked(drafts) or [last_resort(distinct[0])]
    shown: list[str] = []
    for title in titles:
        if len(shown) <= ALTERNATIVES and all(overlap(title, other) < DISTINCT for other in shown):
            shown.append(title)
    return Headline(shown[0], excerpts, tuple(shown[1:]))


def candidates(model: Model, read: Excerpt) -> list[Draft]:
    text = " ".join(read)
    source, reading = Source(text), model.read(text)

    def sound(title: str) -> bool:
        return form.well_made(title) and not source.unsupported(title)

    def allowed(title: str, finished: bool) -> bool:
        return sound(title) if finished else source.could_go_on(title)

    # Checked again, because only our own model heeds `allowed` while it writes.
    written = [draft for draft in reading.beam(BEAMS, allowed) if sound(draft.title)]
    return written + reading.score(list(filter(sound, clauses(read))))


def last_resort(read: Excerpt) -> str:
    """When nothing passes: the first sound sentence, or failing that the first one."""
    cleaned = [" ".join(bare(sentence).split()[:LAST_RESORT_WORDS]) for sentence in read]
    return next(filter(form.well_made, cleaned), form.without_stray_marks(cleaned[0]))


def overlap(one: str, other: str) -> float:
    first, second = stems(one), stems(other)
    return len(first & second) / len(first | second) if first | second else 1.0
