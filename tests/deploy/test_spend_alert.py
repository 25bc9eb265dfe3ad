import pytest

from claimline.hosted.billing import spending
from claimline.hosted.storage.tables import transact
from tests.support.service import Hosted


@pytest.mark.parametrize(("spent", "reserved", "logged"), [(7, 1, []), (7, 1.5, [8.5])])
def test_upkeep_logs_spending_past_four_fifths_of_the_cap(
    tmp_path, caplog, spent, reserved, logged
):
    with Hosted(tmp_path, DAILY_CAP_USD=10) as hosted:
        service = hosted.service
        transact(
            service.store, lambda t: spending.book(t, service.now(), spent=spent, reserved=reserved)
        )
        hosted.upkeep()
    high = [each for each in caplog.records if getattr(each, "event", "") == "spend_high"]
    assert [each.cost_usd for each in high] == logged
