"""The same two cues in every caption format."""

import json

EXPECTED = [(1, 3, "The café closed."), (3, 65.5, "It reopened in 2019.")]
SRT = (
    "1\n00:00:01,000 --> 00:00:03,000\nThe café\nclosed.\n\n"
    "2\n00:00:03,000 --> 00:01:05,500\nIt reopened in\n2019.\n"
)
FORMATS = {
    "srt": SRT,
    "srt without blank lines": SRT.replace("\n\n", "\n"),
    "srt double-spaced": SRT.replace("\n", "\n\n"),
    "srt without numbers": SRT[2:].replace("\n2\n", "\n"),
    "srt with loose arrows": SRT.replace(" --> ", "->"),
    "srt with an arrow that a word processor mended": SRT.replace("-->", "→"),
    "srt with words beside the times": SRT.replace("0\nThe", "0 The"),
    "srt in a Markdown fence": f"```srt\n{SRT}```\n",
    "srt cut after a number": SRT + "\n3\n",
    "vtt": "WEBVTT\n\nNOTE a remark\n\nfirst\n00:01.000 --> 00:03.000 line:0 align:start\n"
    "<v Ana>The caf&eacute;</v> closed.\n\nNOTE\nanother\n\n"
    "00:03.000 --> 01:05.500\nIt <c.red>reopened</c>&nbsp;in 2019.",
    "sbv": "0:00:01.000,0:00:03.000\nThe café closed.\n\n"
    "0:00:03.000,0:01:05.500\nIt reopened in 2019.",
    "ttml": '<tt xmlns="http://www.w3.org/ns/ttml"><body><div begin="1s">'
    '<p begin="0s" dur="2000ms">The caf&eacute;<br/>closed.</p>'
    '<p><span begin="2s" end="00:01:04:15">It reopened in 2019.</span></p></div></body></tt>',
    "srv1": '<transcript><text start="1" dur="4">The caf&amp;#233; closed.</text>'
    '<text start="3" dur="62.5">It reopened in 2019.</text></transcript>',
    "srv3": '<timedtext format="3"><body><p t="1000" d="2000"><s>The café</s><s> closed.</s></p>'
    '<p t="3000" d="62500">It reopened in 2019.</p></body></timedtext>',
    "json3": '{"events": [{"tStartMs": 0, "id": 1}, {"tStartMs": 1000, "dDurationMs": 2000, '
    '"segs": [{"utf8": "The café"}, {"utf8": " closed."}]}, {"tStartMs": 3000, '
    '"dDurationMs": 62500, "segs": [{"utf8": "It reopened in 2019."}]}]}',
    "segments": json.dumps(
        {"segments": [{"start": start, "end": end, "text": text} for start, end, text in EXPECTED]}
    ),
    "ass": "[Script Info]\nScriptType: v4.00+\n\n[Events]\n"
    "Comment: 0,0:00:00.00,0:00:01.00,Default,,0,0,0,,a remark\n"
    "Dialogue: 0,0:00:01.00,0:00:03.00,Default,,0,0,0,,{\\i1}The café{\\i0}\\Nclosed.\n"
    "Dialogue: 0,0:00:02.00,0:00:03.00,Default,,0,0,0,,{\\p1}m 0 0 l 9 9{\\p0}\n"
    "Dialogue: 0,0:00:03.00,0:01:05.50,Default,,0,0,0,,It reopened in\\h2019.\n",
    "ssa": "[Script Info]\nScriptType: v4.00\n\n[Events]\n"
    "Dialogue: Marked=0,0:00:01.00,0:00:03.00,Default,NTP,0000,0000,0000,,The café closed.\n"
    "Dialogue: Marked=0,0:00:03.00,0:01:05.50,Default,NTP,0000,0000,0000,,It reopened in 2019.",
    "sami": "<sami><head><title>Talk</title></head><body>\n"
    "<SYNC Start=1000><P Class=ENCC>The <i>caf&eacute;</i><br>closed.\n"
    "<SYNC Start=3000><P Class=ENCC>It reopened in 2019.\n"
    "<SYNC Start=65500><P Class=ENCC>&nbsp;\n</body></sami>",
    "whisper.cpp": json.dumps(
        {
            "transcription": [
                {"offsets": {"from": start * 1000, "to": end * 1000}, "text": f" {text}"}
                for start, end, text in EXPECTED
            ]
        }
    ),
    "transformers": json.dumps(
        {"text": "", "chunks": [{"timestamp": times, "text": text} for *times, text in EXPECTED]}
    ),
    "ranges": "[00:01.000 --> 00:03.000] The café closed.\n"
    "[00:03.000 --> 01:05.500] It reopened in 2019.",
}
