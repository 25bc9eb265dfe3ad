"""Builds the use cases for votes, suggestions, appeals and moderation."""

from typing import TYPE_CHECKING

from claimline.wiring.once import BuiltOnce
from claimline.wiring.service.analyses import AnalysisWiring

if TYPE_CHECKING:
    from claimline.community.moderation.appeals import Appeals
    from claimline.community.moderation.moderator import Moderator
    from claimline.community.moderation.rulings import Rulings
    from claimline.community.moderation.transparency import PublicFigures
    from claimline.community.sources.carry_over import CarryOver
    from claimline.community.sources.checking import SourceChecker
    from claimline.community.sources.counting import VoteCounter
    from claimline.community.sources.suggesting import Suggestions
    from claimline.community.sources.voting import Voting
    from claimline.community.sources.weighing import VoteWeigher


class CommunityWiring(AnalysisWiring):
    @BuiltOnce
    def voting(self) -> "Voting":
        from claimline.community.sources.voting import Voting

        return Voting(self.store, self.now)

    @BuiltOnce
    def vote_counter(self) -> "VoteCounter":
        from claimline.community.sources.counting import VoteCounter

        return VoteCounter(
            store=self.store, queue=self.queue, now=self.now, publishing=self.publishing
        )

    @BuiltOnce
    def vote_weigher(self) -> "VoteWeigher":
        from claimline.community.sources.weighing import VoteWeigher

        rule, every = self.settings.vote_rule, self.settings.weigh_seconds
        return VoteWeigher(
            store=self.store,
            now=self.now,
            rule=rule,
            every_seconds=every,
            request_recount=self.vote_counter.request_recount,
        )

    @BuiltOnce
    def appeals(self) -> "Appeals":
        from claimline.community.moderation.appeals import Appeals

        return Appeals(self.store, self.now)

    @BuiltOnce
    def public_figures(self) -> "PublicFigures":
        from claimline.community.moderation.transparency import PublicFigures

        return PublicFigures(self.store, self.now)

    @BuiltOnce
    def source_checker(self) -> "SourceChecker":
        from claimline.community.sources.checking import SourceChecker

        return SourceChecker(self.verifier, self.spending, self.general.cost_cap_usd)

    @BuiltOnce
    def suggestions(self) -> "Suggestions":
        from claimline.community.sources.suggesting import Suggestions

        return Suggestions(
            store=self.store,
            now=self.now,
            policy=self.policy,
            checker=self.source_checker,
            publishing=self.publishing,
        )

    @BuiltOnce
    def carry_over(self) -> "CarryOver":
        from claimline.community.sources.carry_over import CarryOver

        return CarryOver(
            store=self.store,
            now=self.now,
            outlines=self.outlines,
            corrections=self.corrections,
            publishing=self.publishing,
            checker=self.source_checker,
        )

    def moderator(self, account_id: str) -> "Moderator":
        from claimline.community.moderation.moderator import Moderator

        def amend(video_id: str) -> None:
            self.carry_over.apply_amendments(video_id)

        return Moderator(
            store=self.store,
            now=self.now,
            publishing=self.publishing,
            voting=self.voting,
            apply_amendments=amend,
            id=account_id,
        )

    def rulings(self, account_id: str) -> "Rulings":
        from claimline.community.moderation.rulings import Rulings

        return Rulings(
            moderator=self.moderator(account_id),
            checker=self.source_checker,
            scheduler=self.scheduler,
        )
