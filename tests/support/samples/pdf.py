"""Small PDFs with a text layer."""

import io

from pypdf import PdfWriter
from pypdf.generic import DecodedStreamObject, DictionaryObject, NameObject


def _names(**entries):
    return DictionaryObject(
        {
            NameObject(f"/{key}"): NameObject(value) if isinstance(value, str) else value
            for key, value in entries.items()
        }
    )


def _stream(lines):
    shown = "".join(f"<{line.encode('cp1252').hex()}> Tj T* " for line in lines)
    return f"BT /F 10 Tf 14 TL 50 800 Td {shown}ET"


def printed_pdf(*pages, password=None, **metadata):
    """Each page is a list of printed lines, or else its content stream, with the font `/F`."""
    font = _names(
        Type="/Font", Subtype="/Type1", BaseFont="/Helvetica", Encoding="/WinAnsiEncoding"
    )
    writer = PdfWriter()
    for lines in pages:
        page = writer.add_blank_page(595, 842)
        page[NameObject("/Resources")] = _names(Font=_names(F=font))
        content = DecodedStreamObject()
        content.set_data((lines if isinstance(lines, str) else _stream(lines)).encode())
        page.replace_contents(content)
    writer.add_metadata({f"/{name}": value for name, value in metadata.items()})
    if password is not None:
        writer.encrypt(password, "owner")
    file = io.BytesIO()
    writer.write(file)
    return file.getvalue()
