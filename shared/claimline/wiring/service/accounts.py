"""Builds the use cases for accounts and money."""

from typing import TYPE_CHECKING

from claimline.wiring.once import BuiltOnce
from claimline.wiring.service.adapters import ServiceAdapters

if TYPE_CHECKING:
    from claimline.hosted.accounts.accounts import Accounts
    from claimline.hosted.accounts.own_keys import OwnKeys
    from claimline.hosted.billing.purchases import Purchases
    from claimline.hosted.billing.spending import DailySpending


class AccountWiring(ServiceAdapters):
    @BuiltOnce
    def accounts(self) -> "Accounts":
        from claimline.hosted.accounts.accounts import Accounts

        return Accounts(self.store, self.clock, self.settings.seconds_per_credit)

    @BuiltOnce
    def purchases(self) -> "Purchases":
        from claimline.hosted.accounts.quotas import Quota
        from claimline.hosted.billing.purchases import Purchases

        settings = self.payment_settings
        return Purchases(
            store=self.store,
            now=self.now,
            accounts=self.accounts,
            provider=lambda: self.payments,
            packs=() if self.general.offline else settings.for_sale,
            quota=Quota("checkouts", settings.checkouts),
            check_seconds=settings.payment_check_seconds,
        )

    @BuiltOnce
    def spending(self) -> "DailySpending":
        from claimline.hosted.billing.spending import DailySpending

        return DailySpending(self.store, self.now, self.settings.daily_cap_usd)

    @BuiltOnce
    def own_keys(self) -> "OwnKeys":
        from claimline.hosted.accounts.own_keys import OwnKeys
        from claimline.hosted.accounts.quotas import Quota

        return OwnKeys(
            store=self.store,
            now=self.now,
            quota=Quota("analyses with your own key", self.settings.own_key_analyses),
            secret=lambda: self.own_key_secret,
            engine_for=self.engine_for,
        )
