"""Publishing each report once more after an upgrade, a few at each run of upkeep."""

from collections.abc import Iterator
from functools import partial

from claimline.hosted.reports.publishing import Publishing
from claimline.hosted.storage.records import VIDEOS
from claimline.hosted.storage.tables import Table
from claimline.hosted.upkeep import Job
from claimline.method.model import Model
from claimline.ports.storage import Store

# Rename this when what is published, or what is indexed with it, changes.
_EDITION = "for others"
_VIDEOS_A_RUN = 200


class Upgrade(Model):
    after: str = ""
    done: bool = False


UPGRADES = Table("upgrades", Upgrade)


def old_publications(store: Store, publishing: Publishing) -> Iterator[Job]:
    upgrade = UPGRADES.get(store, _EDITION) or Upgrade()
    if upgrade.done:
        return
    after = (upgrade.after, dict[str, object]()) if upgrade.after else None
    rows = store.query(VIDEOS.name, limit=_VIDEOS_A_RUN, after=after)
    for video_id, _ in rows:
        yield partial(publishing.publish, video_id)
        UPGRADES.put(store, _EDITION, Upgrade(after=video_id))
    if len(rows) < _VIDEOS_A_RUN:
        UPGRADES.put(store, _EDITION, Upgrade(done=True))
