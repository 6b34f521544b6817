"""What tab.js may ask of the server. Every call carries its key; nothing else is trusted."""

import base64
import logging
from collections.abc import Callable
from typing import Annotated, Any, Literal

from pydantic import BaseModel, Field, ValidationError

from newsdemo.desk import Desk
from newsdemo.errors import UserError
from newsdemo.language import _
from newsdemo.models.turns import urgent
from newsdemo.review import export, refining
from newsdemo.review.folder import Reviews, is_lead, leads
from newsdemo.review.records import Choice, Count, Queue
from newsdemo.review.sitting import Card, Filter, Sitting, tidy_name
from newsdemo.review.store import Review, Unavailable
from newsdemo.review.summary import progress_of, summary_of
from newsdemo.ui.spot_check.card import checking
from newsdemo.ui.spot_check.frame import Frame, join_form
from newsdemo.ui.spot_check.listing import listing
from newsdemo.ui.spot_check.share import sharing
from newsdemo.ui.spot_check.summary import summary

Reply = dict[str, Any]
Text = Annotated[str, Field(max_length=10_000)]
DOWNLOADS = {"corrected": export.corrected, "log": export.log, "backup": export.backup}
FOR_THE_LEAD = ("summary", "share", "blind", "download", "delete")


class Call(BaseModel):
    key: Text
    action: Literal[
        "join", "check", "back", "answer", "list", "progress",
        "summary", "share", "blind", "download", "delete",
    ]  # fmt: skip
    name: Text = ""
    returning: bool = False  # the visitor has said that a name in use is their own
    queue: Queue | None = None
    item: Count | None = None
    ticket: Annotated[str, Field(max_length=64)] = ""
    choice: Choice | None = None
    note: Text = ""
    correction: Text = ""
    only: Filter = Filter.ALL
    page: Count = 0
    blind: bool = True
    file: Literal["corrected", "log", "backup"] = "corrected"


class Calls:
    def __init__(self, desk: Desk, reviews: Reviews, public: bool) -> None:
        self.desk, self.reviews, self.public = desk, reviews, public
        self.refiner = refining.Refiner(desk)

    @property
    def call(self) -> Callable[[Any], Reply]:
        def call(request: Any) -> Reply:  # Gradio marks the function, which a method does not allow
            try:
                with urgent():
                    return self.reply(Call.model_validate(request))
            except ValidationError:
                return {"error": _("The server did not understand this page. Reload it.")}
            except UserError as error:
                return {"error": str(error), "retry": isinstance(error, Unavailable)}
            except Exception:  # the page would take a bare failure for an outage, and retry
                logging.getLogger(__name__).exception("A spot-check call failed")
                failed = _("That failed on the server, whose log has the cause.")
                return {"error": failed, "retry": True}

        return call

    def reply(self, call: Call) -> Reply:
        if call.action in FOR_THE_LEAD:
            leads(call.key)
        if call.action in ("check", "list") and not call.name:
            return self.on_join(call)
        return getattr(self, f"on_{call.action}")(call)

    def frame(self, review: Review, call: Call) -> Frame:
        path, progress = self.reviews.path(call.key), progress_of(review)
        if not progress.refined:
            self.refiner.start(path)
        failure = self.refiner.failures.get(path, "")
        return Frame(review.settings, progress, is_lead(call.key), failure)

    def sitting(self, review: Review, call: Call) -> Sitting:
        return Sitting(review, call.name, is_lead(call.key), call.queue)

    def on_join(self, call: Call) -> Reply:
        with self.reviews.opened(call.key) as review:
            frame = self.frame(review, call)
            taken = review.enrolled(tidy_name(call.name)) if call.name else None
        if call.name and (call.returning or not taken):
            return self.on_check(call)
        return frame.reply("check", join_form(taken))

    def on_check(self, call: Call) -> Reply:
        return self.shown(call, lambda at: at.deal() if call.item is None else at.card(call.item))

    def on_back(self, call: Call) -> Reply:
        return self.shown(call, lambda at: at.before(call.item))

    def on_answer(self, call: Call) -> Reply:
        if call.item is None or call.choice is None or not call.ticket:
            raise UserError(_("The answer is incomplete. Reload the page."))
        with self.reviews.opened(call.key) as review:
            sitting = self.sitting(review, call)
            sitting.answer(call.ticket, call.item, call.choice, call.note, call.correction)
            last = sitting.card(call.item)
        try:
            return self.shown(call, Sitting.deal, last)
        except UserError as error:
            return {
                "error": _("Saved, but the next one cannot be shown. {error}", error=error),
                "saved": True,
            }

    def shown(
        self, call: Call, pick: Callable[[Sitting], Card | None], last: Card | None = None
    ) -> Reply:
        with self.reviews.opened(call.key) as review:
            sitting = self.sitting(review, call)
            card, frame = pick(sitting), self.frame(review, call)
            skipped = 0 if card else sitting.count(Filter.SKIPPED)
        if card and card.item.headline == "":
            card = refining.with_headline(self.desk, self.reviews.path(call.key), card)
        body = checking(frame.settings, sitting, card, last, skipped)
        return frame.reply("check", body, sitting)

    def on_list(self, call: Call) -> Reply:
        with self.reviews.opened(call.key) as review:
            sitting, frame = self.sitting(review, call), self.frame(review, call)
            cards, count = sitting.page(call.only, call.page), sitting.count(call.only)
        body = listing(frame.settings, sitting, cards, call.only, call.page, count)
        return frame.reply("list", body, sitting)

    def on_progress(self, call: Call) -> Reply:
        with self.reviews.opened(call.key) as review:
            frame = self.frame(review, call)
        return {"standing": frame.standing(), "ordering": frame.ordering()}

    def on_summary(self, call: Call) -> Reply:
        with self.reviews.opened(call.key) as review:
            found, frame = summary_of(review), self.frame(review, call)
        return frame.reply("summary", summary(frame.settings, found))

    def on_share(self, call: Call) -> Reply:
        with self.reviews.opened(call.key) as review:
            frame = self.frame(review, call)
        body = sharing(frame.settings, self.reviews.terms, self.public)
        return frame.reply("share", body)

    def on_blind(self, call: Call) -> Reply:
        with self.reviews.opened(call.key) as review:
            review.change(blind=call.blind)
        return self.on_share(call)

    def on_download(self, call: Call) -> Reply:
        with self.reviews.opened(call.key) as review:
            contents = review.contents()
        # In the reply itself: a file for Gradio to serve would outlive the review's deletion.
        made = DOWNLOADS[call.file](contents)
        return {"file": made.name, "content": base64.b64encode(made.content).decode()}

    def on_delete(self, call: Call) -> Reply:
        self.reviews.delete(call.key)
        return {"deleted": True}
