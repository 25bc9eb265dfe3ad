"""Word files written a tag at a time."""

import io
import zipfile

_OOXML = "http://schemas.openxmlformats.org"
_NAMES = (
    f'xmlns:w="{_OOXML}/wordprocessingml/2006/main" xmlns:m="{_OOXML}/officeDocument/2006/math" '
    f'xmlns:r="{_OOXML}/officeDocument/2006/relationships" '
    f'xmlns:mc="{_OOXML}/markup-compatibility/2006"'
)
_MAIN = "application/vnd.openxmlformats-officedocument.wordprocessingml.document.main+xml"
_TYPES = (
    f'<Types xmlns="{_OOXML}/package/2006/content-types">'
    '<Default Extension="xml" ContentType="application/xml"/>'
    '<Default Extension="rels" ContentType="application/xml"/>'
    f'<Override PartName="/word/document.xml" ContentType="{_MAIN}"/></Types>'
)


def run(text, look=""):
    return f'<w:r><w:rPr>{look}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


def para(*parts, look=""):
    inside = "".join(part if part.startswith("<") else run(part) for part in parts)
    return f"<w:p><w:pPr>{look}</w:pPr>{inside}</w:p>"


def cell(text, look=""):
    return f"<w:tc><w:tcPr>{look}</w:tcPr>{para(text)}</w:tc>"


def row(*cells):
    return f"<w:tr>{''.join(each if each.startswith('<') else cell(each) for each in cells)}</w:tr>"


def table(*rows):
    return f"<w:tbl>{''.join(rows)}</w:tbl>"


def _relations(*listed):
    kinds = f"{_OOXML}/officeDocument/2006/relationships"
    each = (
        f'<Relationship Id="{kind}" Type="{kinds}/{kind}" Target="{target}"'
        + (' TargetMode="External"/>' if "://" in target else "/>")
        for kind, target in listed
    )
    return (
        f'<Relationships xmlns="{_OOXML}/package/2006/relationships">'
        f"{''.join(each)}</Relationships>"
    )


def docx_of(*body, styles="", related=(), strict=False, more=()):
    """A relation's id is its kind. `more` holds the name and content of other parts."""
    parts = {
        "[Content_Types].xml": _TYPES,
        "_rels/.rels": _relations(("officeDocument", "word/document.xml")),
        "word/document.xml": f"<w:document {_NAMES}><w:body>{''.join(body)}</w:body></w:document>",
        "word/styles.xml": f"<w:styles {_NAMES}>{styles}</w:styles>",
        "word/_rels/document.xml.rels": _relations(("styles", "styles.xml"), *related),
    }
    for vocabulary in ("wordprocessingml", "officeDocument") if strict else ():
        usual, other = f"{_OOXML}/{vocabulary}/2006", f"http://purl.oclc.org/ooxml/{vocabulary}"
        parts = {name: text.replace(usual, other) for name, text in parts.items()}
    with zipfile.ZipFile(saved := io.BytesIO(), "w") as archive:
        for name, content in (parts | dict(more)).items():
            archive.writestr(name, content)
    return saved.getvalue()
