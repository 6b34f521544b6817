"""Putting candidate headlines in order."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from newsdemo.headlines.consensus import Crowd
from newsdemo.headlines.excerpt import Excerpt
from newsdemo.models.interfaces import Draft


@dataclass(frozen=True, slots=True)
class Candidate:
    draft: Draft
    read: Excerpt
    from_lead: bool


def ranked(candidates: Sequence[Candidate], excerpts: Sequence[Excerpt]) -> list[str]:
    crowd = Crowd((each.draft.title, math.exp(3 * each.draft.fluency)) for each in candidates)
    order = sorted(
        candidates, key=lambda each: -crowd.agreement(each.draft.title) - 0.3 * each.draft.fluency
    )
    return [each.draft.title for each in order]
