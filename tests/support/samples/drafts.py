"""One fictional script, as four writers would save it."""

import io

import docx
from docx.opc.constants import RELATIONSHIP_TYPE
from docx.opc.packuri import PackURI
from docx.opc.part import Part
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls

DAM, SALMON = (
    "https://water.example/dams/alder",
    "https://courier.example/nature/the-salmon-are-home",
)
BARE = [
    "The Alder Dam was completed in 1936.",
    "The Alder Dam is 168 metres tall.",
    "The Alder Reservoir supplies drinking water to 900,000 people.",
    "Salmon returned to the River Alder in 2019.",
]
MARKDOWN = f"""---
title: Draft of 2026
---
# Episode 12: Big Things (draft 3)

<!-- The tunnel opened in 1974.

Cut that? -->
## The Alder Dam
**NARRATOR (V.O.):** It was completed
in **1936**.[^1] [ON SCREEN: 168 metres tall]

- The Alder Reservoir supplies drinking water to ~~310,000~~ 900,000 people
- [Salmon returned]({SALMON}) to the River Alder in 2019

![The dam was built in 1800.](dam.png)

[^1]: Checked in 2024 at {DAM}
"""
FOUNTAIN = f"""Title: Big Things
Draft date: 3 May 2026

/* The tunnel opened in 1974.

Cut that? */
# The Alder Dam

EXT. VALLEY - DAY

A drone that was built in 2020 flies over the dam.

NARRATOR (V.O.)
(warmly)
It was completed in *1936*. [[{DAM}]]

> 168 metres tall <

NARRATOR (V.O.)
The Alder Reservoir supplies drinking water to 900,000 people.
Salmon returned to the River Alder in 2019. [[Source: {SALMON}]]

CUT TO:
"""
PLAIN = f"""EPISODE 12: BIG THINGS

The Alder Dam

NARRATOR: It was completed
in 1936.[1]
[ON SCREEN: 168 metres tall]

TODO: the tunnel opened in 1974.

* The Alder Reservoir supplies drinking water to 900,000 people
* Salmon returned to the River Alder in 2019 (source: {SALMON})

Sources
[1] Water Office, 2024. {DAM}
"""


def word(two_columns=False):
    document = docx.Document()
    document.add_heading("Episode 12: Big Things (draft 3)")
    document.add_heading("The Alder Dam", 2)
    if two_columns:
        rows = [row.cells for row in document.add_table(4, 3).rows]
        sides = [("0:00", "A drone that was built in 2020."), ("0:10", ""), ("0:20", "")]
        for cells, texts in zip(rows, [("TIME", "VIDEO", "AUDIO"), *sides], strict=True):
            for cell, text in zip(cells, texts, strict=False):
                cell.text = text
        rows[1][1].add_paragraph("SUPER: 168 metres tall")
        first, third, fourth = (cells[2].paragraphs[0] for cells in rows[1:])
    else:
        first = document.add_paragraph()
        document.add_paragraph("[ON SCREEN: 168 metres tall]")
        third, fourth = (document.add_paragraph(style="List Bullet") for _ in range(2))
    first.add_run("NARRATOR (V.O.): ").bold = True
    said = first.add_run("It was completed in 1936.")
    document.add_comment(said, "The tunnel opened in 1974.")
    _add_a_footnote(document, first, f"See {DAM}")
    third.add_run("The Alder Reservoir supplies drinking water to ")
    for tag, text, figure in (("del", "delText", "310,000"), ("ins", "t", "900,000")):
        run = f"<w:r><w:{text}>{figure}</w:{text}></w:r>"
        third._p.append(parse_xml(f'<w:{tag} {nsdecls("w")} w:id="1" w:author="A">{run}</w:{tag}>'))
    third.add_run(" people")
    id = document.part.relate_to(SALMON, RELATIONSHIP_TYPE.HYPERLINK, is_external=True)
    run = "<w:r><w:t>Salmon returned</w:t></w:r>"
    fourth._p.append(parse_xml(f'<w:hyperlink {nsdecls("w", "r")} r:id="{id}">{run}</w:hyperlink>'))
    fourth.add_run(" to the River Alder in 2019")
    document.save(saved := io.BytesIO())
    return saved.getvalue()


def _add_a_footnote(document, paragraph, text):
    note = f'<w:footnote w:id="2"><w:p><w:r><w:t>{text}</w:t></w:r></w:p></w:footnote>'
    kind = "application/vnd.openxmlformats-officedocument.wordprocessingml.footnotes+xml"
    notes = f"<w:footnotes {nsdecls('w')}>{note}</w:footnotes>".encode()
    part = Part(PackURI("/word/footnotes.xml"), kind, notes, document.part.package)
    document.part.relate_to(part, RELATIONSHIP_TYPE.FOOTNOTES)
    paragraph.add_run()._r.append(parse_xml(f'<w:footnoteReference {nsdecls("w")} w:id="2"/>'))
