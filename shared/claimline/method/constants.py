"""Every number in the method, and every limit. Times are seconds unless the name says not."""

METHOD_VERSION = "1.1"
REPORT_SCHEMA = 1

MINUTE = 60
HOUR = 60 * MINUTE
DAY = 24 * HOUR

# Passages
FRAMES_PER_SECOND = 0.2
MIN_COVERAGE = 0.75
MAX_SECONDS_PER_PASSAGE = 7 * MINUTE
FIRST_PASS_ATTEMPTS = 2

# Sources and receipts
MAX_COUNTING_TIER = 2
MAX_SOURCES = 2
MAX_CONTEXT_SOURCES = 1
MAX_PROPOSALS = 2
MAX_NEAREST = 3
MAJORITY_RATIO = 3
RECEIPT_MAX_SENTENCES = 3
RECEIPT_MAX_CHARS = 600
RECENT_EVENT_DAYS = 30

# Verdict and score
SOURCES_FOR_TRUE = 2
EXPECTED_SOURCES = 2

# Community
VOTES_TO_COUNT = 1
VOTES_TO_DISPUTE = -3
SUGGESTIONS_PER_DAY = 20
REANALYSIS_INTERVAL = DAY
APPEAL_TRIAGE = 48 * HOUR

# The moment check
MOMENT_BEFORE = 60
MOMENT_AFTER = 10
MOMENT_MAX_CLAIMS = 5
CLAIM_CACHE_SECONDS = DAY

# Earlier checks, and claims made in several videos
MAX_EARLIER_CHECKS = 3
REUSE_DAYS = 30

# Risk, in percent
RISK_WEIGHTS = {"harm": 40, "factuality": 30, "persuasion": 20, "context": 10}
RISK_ROUTINE_MAX = 33
RISK_CLOSER_LOOK_MAX = 66
MIN_COLOURED_FOR_ROUTINE = 50
HARM_POINTS = {"low": 6, "medium": 24, "high": 60}
HARM_SHARE_WHEN_GREY = 50
# `unsupported` is inside the Routine band: finding nothing is no ground for alarm by itself.
LABEL_POINTS = {
    "supported": 0,
    "plausible_unproven": 15,
    "unsupported": 30,
    "could_not_verify": 50,
    "misleading": 70,
    "contradicted": 100,
}
STRENGTH_WEIGHTS = {"hedged": 1, "plain": 2, "emphatic": 3}
SPECIFIC_WEIGHT = 2
POINTS_PER_SIGNAL_A_MINUTE = 50
SIGNAL_EXCERPT_CHARS = 200

# Paying
SECONDS_PER_CREDIT = 10 * MINUTE
OWN_KEY_ANALYSES_PER_DAY = 5

# Accountability
METHOD_NOTICE_DAYS = 30
YOUTUBE_DATA_DAYS = 30

# Limits
MB = 1024 * 1024
MAX_VIDEO_SECONDS = 4 * HOUR
MAX_CAPTION_BYTES = 20 * MB
MAX_MEDIA_BYTES = 2048 * MB
MAX_PAGE_BYTES = 5 * MB
MAX_PDF_BYTES = 25 * MB
MAX_REDIRECTS = 5
MAX_CLAIM_CHARS = 1000
MAX_BODY_BYTES = 64 * 1024
FIRST_PASS_SECONDS = 540
VERIFY_PASS_SECONDS = 60
SECOND_PASS_SECONDS = 15 * MINUTE
