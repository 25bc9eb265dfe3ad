"""The sender of an upload closes its claims without a moderator's role, and hands on the result."""

import base64
import io

import docx
import pytest

from claimline.community.moderation import owners_rulings
from claimline.hosted.accounts.quotas import Quota
from claimline.tools.proof import read_proof
from tests.support.open_claims import NEAR, UNSOURCED, WRONG, OpenClaims
from tests.support.service import captions


@pytest.fixture(scope="module")
def service(tmp_path_factory):
    with OpenClaims(tmp_path_factory.mktemp("owners")) as running:
        yield running


@pytest.fixture
def owner(service, request):
    return service.account(request.node.name, 9)


def rule(service, who, video_id, claim, action, **fields):
    body = {"video_id": video_id, "passage_id": found(service, video_id, claim)["id"]}
    return service.client.post("/v1/rulings", json=body | {"action": action} | fields, headers=who)


def found(service, video_id, claim):
    return next(p for p in service.report(video_id)["passages"] if p["claim"] == claim)


def sent(service, who, *lines, **more):
    return service.analysed(who, transcript="\n\n".join(lines), **more)["video"]["id"]


def undo(service, who, ruling):
    path = f"/v1/rulings/{ruling.json()['id']}/undone"
    return service.client.put(path, json={"reason": "A slip."}, headers=who).status_code


def test_their_rulings_are_marked_and_pass_to_their_own_next_version_only(service, owner):
    first, stranger = sent(service, owner, NEAR, UNSOURCED), service.account("stranger", 9)
    assert rule(service, stranger, first, UNSOURCED, "sign_off", reason="No.").status_code == 403
    rule(service, owner, first, NEAR, "accept", nearest=1, stance="supports").raise_for_status()
    signed = rule(service, owner, first, UNSOURCED, "sign_off", reason="I rang.")
    second = sent(service, owner, WRONG, UNSOURCED, NEAR, since=first)
    near, unsourced = (found(service, second, claim) for claim in (NEAR, UNSOURCED))
    assert near["colour"] == "green" and near["sources"][0]["by_owner"]
    assert unsourced["colour"] == "grey" and unsourced["signed_off"]["by_owner"]
    assert "report’s owner, not a moderator" in unsourced["corrections"][0]["text"]
    borrowed = sent(service, stranger, UNSOURCED, NEAR, since=first)
    assert service.report(borrowed)["corrections"] == []
    assert service.client.get("/v1/corrections").json()["corrections"] == []
    assert (undo(service, stranger, signed), undo(service, owner, signed)) == (403, 200)
    assert "signed_off" not in found(service, second, UNSOURCED)


def test_they_cannot_overrule_or_undo_a_moderator(service, owner):
    video_id, mo = sent(service, owner, WRONG), service.account("mo", roles=["moderator"])
    withdrawn = rule(service, mo, video_id, WRONG, "withdraw_colour", reason="Another dam.")
    refused = rule(service, owner, video_id, WRONG, "sign_off", reason="Fine.")
    assert (refused.json()["code"], undo(service, owner, withdrawn)) == ("moderators_passage", 403)


def test_paying_for_a_public_report_gives_no_say_in_it(service, owner):
    video_id = service.analysed(owner, url=service.world.video(2))["video"]["id"]
    assert rule(service, owner, video_id, WRONG, "withdraw_colour", reason="No.").status_code == 403


def test_rulings_that_cost_the_operator_are_rationed(service, owner, monkeypatch):
    monkeypatch.setattr(owners_rulings, "_COSTLY", Quota("costly rulings", 0))
    video_id = sent(service, owner, UNSOURCED)
    path, passage = "/v1/rulings", found(service, video_id, UNSOURCED)["id"]
    body = {"video_id": video_id, "passage_id": passage, "action": "correct_claim"}
    body |= {"claim": WRONG, "reason": "Misread."}
    assert service.client.post(path, json=body, headers=owner).status_code == 429


def word_file(*paragraphs):
    document = docx.Document()
    for each in paragraphs:
        document.add_paragraph(each)
    document.save(file := io.BytesIO())
    return base64.b64encode(file.getvalue()).decode()


def test_only_they_get_the_proof_and_the_commented_copy_of_that_very_file(service, owner):
    document = word_file(WRONG, UNSOURCED)
    video_id = service.analysed(owner, document=document, title="Dams")["video"]["id"]

    def ask(what, who=owner, **more):
        body = {"video_id": video_id} | more
        return service.client.post(f"/v1/analyses/{what}", json=body, headers=who)

    assert read_proof(ask("proof").content, "proof").audit(lambda _: None).differences == ()
    copy = ask("comments", document=document, language="fr")
    assert "Contredit" in next(iter(docx.Document(io.BytesIO(copy.content)).comments)).text
    assert (
        ask("comments", document=word_file("", WRONG, UNSOURCED)).json()["code"] == "another_file"
    )
    reader = service.account("reader")
    assert ask("proof", reader).status_code == 404
    assert ask("comments", reader, document=document).status_code == 404


def test_an_export_has_the_language_and_speaker_asked_for_and_the_reports_title(service, owner):
    said = captions(2).replace("\nThe", "\n<v Ana>The", 1).replace("\nThe", "\n<v Tom>The")
    video_id = service.analysed(owner, transcript=said, title='Débat: "eau"/2')["video"]["id"]
    path = f"/v1/videos/{video_id}/export/markdown"
    answer = service.client.get(path, params={"language": "fr", "speaker": "Tom"})
    assert "Contredit" in answer.text and "number 1000" not in answer.text
    assert answer.headers["Content-Disposition"] == (
        "attachment; filename*=UTF-8''D%C3%A9bat%20eau%202%20-%20Tom.md; "
        'filename="Debat eau 2 - Tom.md"'
    )
    assert service.client.get(path, params={"language": "xx"}).status_code == 422
