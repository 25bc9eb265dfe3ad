"""Why a candidate is not a source, in words that someone who suggested it can act on."""

from claimline.method.messages import Message, table
from claimline.method.report.source import Reason

REFUSALS: dict[Reason, Message] = table("refusal", {
    "invalid_url": "That is not a web address. Give the full link, starting with https://.",
    "not_approved": "That site is not an approved publisher. Link to the publication it cites.",
    "audio_or_video": "Audio and video cannot be sources. Link to a written publication.",
    "social_media": "Social media cannot be a source. Link to the publication behind the post.",
    "user_content": "Blogs, forums and personal pages have no editor. Link to an edited work.",
    "no_publisher": "That page is not a work with its own title. Link to the article itself.",
    "unreadable": "The page could not be read; it may be behind a paywall. Try an open version.",
    "not_found": "No such page was found. Check the link.",
    "retracted": "The paper has been retracted.",
    "personal_testimony": "Personal testimony cannot be a source. Link to reporting or research.",
    "echo_of_speaker": "It only repeats the speaker, which confirms nothing. Find another voice.",
    "reaction_to_video": "It is a reaction to this video. Link to the publications behind it.",
    "no_stance": "Nothing in it confirms or contradicts this claim. Find a page that addresses it.",
    "wrong_stance": "It takes another side than the one stated.",
    "no_receipt": "No sentence in it could be quoted for that. Find a page that says it plainly.",
    "figures": "Its figures do not bear out that side.",
    "another_measure": "It measures something else than the claim does.",
    "close_call": "Its figures are too close to the claim to refute it, but do not bear it out.",
    "stale_source": "It is from another time, and this can change. Find a page nearer the date.",
    "duplicate": "It counts as one with another source: the same work, text or publisher.",
    "outranked": "Stronger sources were kept instead.",
    "dissent": "It disagrees with a large majority of the sources.",
    "not_read": "It was not read, since better candidates came first.",
})  # fmt: skip
