"""Where the community joins the hosted service. Each part is imported when it is first called."""

from collections.abc import Callable
from dataclasses import replace
from importlib import import_module
from typing import Any

from claimline.hosted.hub import Hooks, Hub


def with_community(hub: Hub, hooks: Hooks) -> Hooks:
    def call(module: str, function: str) -> Callable[..., Any]:
        name = f"claimline.community.{module}"
        return lambda *given: getattr(import_module(name), function)(hub, *given)

    chores = (
        call("voting", "finish_bans"),
        call("counting", "repair"),
        call("appeals", "warn_if_overdue"),
        call("transparency", "keep_citations"),
        call("errands", "run_errands"),
    )
    return replace(
        hooks,
        overlay=call("facts", "for_publication"),
        changed=(*hooks.changed, call("counting", "changed")),
        export_account=(*hooks.export_account, call("leaving", "export_account")),
        forget_account=(*hooks.forget_account, call("leaving", "forget_account")),
        forget_video=(*hooks.forget_video, call("leaving", "forget_video")),
        chores=(*hooks.chores, *chores),
    )
