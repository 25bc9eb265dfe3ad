"""A PDF's printed lines, joined back into paragraphs."""

import re

_BULLETS = "•▪◦●■"
_LIST_ITEM = re.compile(r"[-–*] |\(?\d{1,2}[.)] [A-Z]")
_SENTENCE_END = re.compile(r"[.!?:。！？][\"”’')\]]?$")
_UNSPACED = re.compile("[\u3000-\u30ff\u4e00-\u9fff\uff00-\uffef]")


def paragraphs(lines: list[str]) -> list[str]:
    if not lines:
        return []
    compounds = {word.lower() for line in lines for word in line.split() if "-" in word[:-1]}
    compounds = {word.strip(".,;:()") for word in compounds}
    blocks = [[lines[0]]]
    for index in range(1, len(lines)):
        block, line = blocks[-1], lines[index]
        # The column's width is judged nearby, since an abstract is often set wider than the body.
        width = max(map(len, lines[max(index - 3, 0) : index + 2]))
        if _starts_block(lines[index - 1], line, width):
            blocks.append([line])
        else:
            block[-1] = _before(block[-1], line, compounds)
            block.append(line)
    return ["".join(block) for block in blocks]


def _starts_block(previous: str, line: str, width: int) -> bool:
    if line[0] in _BULLETS or (_LIST_ITEM.match(line) and not previous[-1].islower()):
        return True
    if line[0].islower() or previous.endswith(("-", ",")):
        return False
    if _SENTENCE_END.search(previous) and len(line) < width / 2 and line[-1].isalnum():
        return True  # A heading.
    # Had the paragraph gone on, the next word would have been set on the line before.
    filled = len(previous) + (0 if _UNSPACED.match(line) else len(line.split()[0]))
    return filled < width * (0.9 if _SENTENCE_END.search(previous) else 0.7)


def _before(previous: str, line: str, compounds: set[str]) -> str:
    """`previous`, ending as it should for `line` to follow."""
    if _UNSPACED.match(previous[-1]) and _UNSPACED.match(line):
        return previous
    if not previous.endswith(("-", "–")) or previous[-2:-1] in ("", " "):
        return previous + " "
    whole = (previous.split()[-1] + line.split()[0]).lower().strip(".,;:()")
    broken_word = previous[-1] == "-" and previous[-2].isalpha() and line[0].islower()
    return previous[:-1] if broken_word and whole not in compounds else previous
