"""Accounts, their roles, and the ledger of their credits."""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass

from claimline.hosted.accounts import extensions
from claimline.hosted.errors import Conflict, Forbidden, NoCredits
from claimline.hosted.storage.records import (
    ACCOUNTS,
    LEDGER,
    Account,
    Analysis,
    Entry,
    EntryKind,
    Role,
)
from claimline.hosted.storage.tables import transact
from claimline.method.ids import digest
from claimline.method.messages import message, plural
from claimline.ports.clock import Clock
from claimline.ports.identity import Identity
from claimline.ports.storage import Filter, Store, Transaction

MAX_GRANT = 1_000_000


def account(source: Transaction, account_id: str) -> Account:
    """Return the stored account, or a blank one.

    An account is stored only once something about it changes.
    """
    return ACCOUNTS.get(source, account_id) or Account(id=account_id)


def signed_in(identity: Identity, store: Store, token: str) -> Account:
    if token.startswith(extensions.TOKEN_PREFIX):
        held = extensions.holding(store, token)
        return account(store, held.account_id).but(roles=(), extension_id=held.id)
    caller = identity.verify(token)
    return account(store, caller.id).but(anonymous=caller.anonymous)


def require_role(who: Account, role: Role) -> Account:
    if role not in who.roles:
        raise Forbidden(f"This needs the {role} role.")
    return who


def require_full_account(who: Account) -> Account:
    if who.anonymous:
        raise Forbidden("An anonymous account cannot do this. Sign in.", code="anonymous_account")
    return who


def refuse_if_in_debt(who: Account) -> None:
    if who.credits < 0:
        raise NoCredits(
            message(
                "in_debt",
                "A refund or a dispute left your balance at {n}. No analysis starts below zero.",
                n=who.credits,
            )
        )


@dataclass(frozen=True)
class Accounts:
    store: Store
    clock: Clock
    seconds_per_credit: int

    def update(self, account_id: str, edit: Callable[[Account], Account]) -> Account:
        return transact(
            self.store, lambda t: ACCOUNTS.put(t, account_id, edit(account(t, account_id)))
        )

    def attest_adult(self, who: Account) -> Account:
        return self.update(require_full_account(who).id, lambda old: old.but(adult=True))

    def set_roles(self, account_id: str, roles: Iterable[Role]) -> Account:
        chosen = tuple(sorted(set(roles)))
        return self.update(account_id, lambda old: old.but(roles=chosen))

    def price(self, seconds: float | None) -> int:
        """Return the credits that a video of this length costs. An unknown length costs one."""
        return max(1, math.ceil((seconds or 0) / self.seconds_per_credit))

    def grant(self, account_id: str, credits: int, reference: str, note: str = "") -> Entry:
        """Add credits to an account, and return the ledger's entry.

        A repeated `reference` grants nothing more.
        """
        entry_id = digest("grant", reference)[:32]

        def work(transaction: Transaction) -> Entry:
            earlier = LEDGER.get(transaction, entry_id)
            if earlier is None:
                return self.append(transaction, account_id, entry_id, "grant", credits, note)
            if (earlier.account_id, earlier.amount) != (account_id, credits):
                raise Conflict("That reference was used for a different grant.", code="key_reused")
            return earlier

        return transact(self.store, work)

    def charge(self, transaction: Transaction, analysis: Analysis, credits: int) -> Analysis:
        """Bring what has been paid for the analysis up to `credits`, or raise `NoCredits`."""
        if analysis.account_id is None or credits <= analysis.credits:
            return analysis
        if credits > (agreed := analysis.max_credits or credits):
            why = message(
                "costs_more",
                "This video costs {n} credits, which is over the {agreed} that you agreed to.",
                n=credits,
                agreed=agreed,
            )
            raise Conflict(why, code="costs_more")
        has = account(transaction, analysis.account_id).credits + analysis.credits
        if has < credits:
            raise NoCredits(
                plural(
                    "no_credits",
                    "This video costs {n} credit, and you have {has}.",
                    "This video costs {n} credits, and you have {has}.",
                    n=credits,
                    has=has,
                )
            )
        entry_id = digest("charge", analysis.id, credits)[:32]
        amount = analysis.credits - credits
        self.append(transaction, analysis.account_id, entry_id, "charge", amount, analysis=analysis)
        return analysis.but(credits=credits)

    def refund(self, transaction: Transaction, analysis: Analysis) -> Analysis:
        """Give back an analysis's credits, and return it marked as refunded.

        Store the result in the same transaction, so that this happens once.
        """
        payer = analysis.account_id
        if payer is not None and analysis.credits:
            entry_id = digest("refund", analysis.id)[:32]
            self.append(transaction, payer, entry_id, "refund", analysis.credits, analysis=analysis)
        return analysis.but(credits=0)

    def ledger(self, account_id: str, limit: int, before: int | None = None) -> list[Entry]:
        """Return an account's ledger entries, newest first, starting below number `before`."""
        where: list[Filter] = [("account_id", "==", account_id)]
        if before is not None:
            where.append(("number", "<", before))
        return LEDGER.query(self.store, where, order_by="number", descending=True, limit=limit)

    def append(
        self,
        transaction: Transaction,
        account_id: str,
        entry_id: str,
        kind: EntryKind,
        amount: int,
        note: str = "",
        analysis: Analysis | None = None,
        purchase_id: str | None = None,
    ) -> Entry:
        """Change an account's balance and write the ledger's entry for it.

        No other code changes a balance.
        """
        old = account(transaction, account_id)
        new = old.but(credits=old.credits + amount, entries=old.entries + 1)
        ACCOUNTS.put(transaction, account_id, new)
        entry = Entry(
            id=entry_id,
            account_id=account_id,
            number=new.entries,
            at=self.clock(),
            kind=kind,
            amount=amount,
            balance=new.credits,
            note=note,
            analysis_id=analysis.id if analysis else None,
            video_id=analysis.video.id if analysis else None,
            purchase_id=purchase_id,
        )
        return LEDGER.put(transaction, entry_id, entry)
