"""A withdrawal follows a claim into an upload's later versions, and so does its undoing."""

import pytest

from tests.support.service import Hosted, claim


def colours(site, *reports):
    return [site.report(each["video"]["id"])["passages"][0]["colour"] for each in reports]


@pytest.mark.parametrize("backend", ["local", "cloud"])
@pytest.mark.parametrize("action", ["withdraw_colour", "withdraw_source"])
def test_a_withdrawal_holds_in_every_later_version_until_it_is_undone(tmp_path, backend, action):
    with Hosted(tmp_path, backend) as site:
        site.world.document(3)
        ada, mo = site.account("ada", credits=4), site.account("mo", roles=["moderator"])

        def version(text, last=None):
            return site.analysed(ada, transcript=text, since=last and last["video"]["id"])

        first = version(claim(0))
        second = version(f"{claim(0)}\n\nGoodbye.", first)
        [passage] = first["passages"]
        body = {"video_id": first["video"]["id"], "passage_id": passage["id"], "action": action}
        body |= {"source": passage["sources"][0]["id"]} if action == "withdraw_source" else {}
        ruled = site.client.post("/v1/rulings", json=body | {"reason": "Zqwrong."}, headers=mo)
        third, other = version(f"{claim(0)}\n\nFarewell.", second), version(claim(2), second)
        assert colours(site, first, second, third, other) == ["grey", "grey", "grey", "green"]
        assert "Zqwrong" in str(third["corrections"]) and other["corrections"] == []

        path = f"/v1/rulings/{ruled.json()['id']}/undone"
        site.client.put(path, json={"reason": "A slip."}, headers=mo).raise_for_status()
        assert colours(site, first, second, third) == ["green"] * 3
