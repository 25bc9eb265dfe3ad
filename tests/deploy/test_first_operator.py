from claimline.hosted.storage.records import ACCOUNTS
from tests.support.backends import LoopbackCloud


def test_the_first_operator_is_made_with_only_the_project_s_name(claimline, monkeypatch):
    with LoopbackCloud() as cloud:
        for name in ("CLAIMLINE_BACKEND", "CLAIMLINE_PROJECT", "CLAIMLINE_FIRESTORE_HOST"):
            monkeypatch.setenv(name, cloud.env[name])
        assert claimline("user", "roles", "a-firebase-id", "operator", "moderator").code == 0
        assert claimline("user", "credits", "a-firebase-id", "10").code == 0
        account = ACCOUNTS.get(cloud.backends().store, "a-firebase-id")
    assert (account.roles, account.credits) == (("moderator", "operator"), 10)
