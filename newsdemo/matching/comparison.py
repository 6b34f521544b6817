"""One pair's verdict with all that the Compare tab shows, so a new threshold needs no new run."""

import math
from dataclasses import dataclass, replace

from newsdemo.records import Pair, PerplexityVerdict
from newsdemo.text.spelling import is_russian

CLOSE = 0.1  # in ln(perplexity): about 10%


@dataclass(frozen=True, slots=True)
class Comparison:
    pair: Pair
    asked: str  # the prompt that was chosen
    used: str  # and the one that the pair allowed
    calibrated: PerplexityVerdict
    chosen_on: str
    signature: str
    moved_to: float | None = None  # the visitor's own threshold, as a perplexity

    @property
    def verdict(self) -> PerplexityVerdict:
        if self.moved_to is None:
            return self.calibrated
        return replace(self.calibrated, threshold=-math.log(max(1.0, self.moved_to)))

    @property
    def close(self) -> bool:
        return abs(self.verdict.score - self.verdict.threshold) < CLOSE

    @property
    def russian(self) -> bool:
        sides = (self.pair.first, self.pair.second)
        return all(is_russian(f"{side.title} {side.text[:2000]}") for side in sides)
