import quopri

import pytest

from claimline.evidence.extract.html import read_html, read_saved_page
from claimline.inputs.captions import read_captions

URL = "https://water.example/weir"
LEAD = "This page is kept by the county office, and is revised after each yearly inspection."
MENU = "<nav><a href='/'>Home of the county office.</a></nav>"


def page(body, head="", menu=MENU):
    return (
        f"<html><head><title>The weir</title>{head}</head><body>{menu}"
        f"<article><h1>The weir</h1><p>{LEAD}</p>{body}</article></body></html>"
    ).encode()


@pytest.mark.parametrize(
    ("written", "shown"),
    [
        (
            '<span class="katex"><span class="katex-mathml"><math><semantics><mn>12</mn>'
            "<annotation>12</annotation></semantics></math></span>"
            '<span class="katex-html" aria-hidden="true">12</span></span>',
            "12",
        ),
        ("<math><mn>1</mn><mfrac><mn>1</mn><mn>4</mn></mfrac></math>", "1 1/4"),
        ('<script type="math/tex">3 \\times 10^{4}</script>', "3 × 10⁴"),
        ('<span style="text-decoration: line-through">90</span> 12', "12"),
        ('10<sup><a href="#n2">2</a></sup>', "10"),
        ('10<span style="vertical-align: super">2</span>', "10²"),
    ],
    ids=range(6),
)
def test_a_figure_is_read_once_and_as_it_is_shown(written, shown):
    text = read_html(page(f"<p>The tunnel is {written} metres long.</p>")).text
    assert text == f"{LEAD}\nThe tunnel is {shown} metres long."


@pytest.mark.parametrize("menu", [MENU, ""])
def test_a_cell_that_spans_rows_is_in_each_of_them(menu):
    rows = "<tr><th>Town<th>Year<th>Pupils<tr><th rowspan=2>Ardle<td>2020<td>40<tr><td>2024<td>36"
    text = read_saved_page(page(f"<table>{rows}</table>", menu=menu)).text
    assert text.split("\n")[1:] == [
        "Town | Year | Pupils",
        "Ardle | 2020 | 40",
        "Ardle | 2024 | 36",
    ]


def test_a_copy_from_the_wayback_machine_is_the_originals():
    canonical = f'<link rel="canonical" href="https://web.archive.org/web/20210304id_/{URL}">'
    assert read_saved_page(page("", canonical)).stated_url == URL


def test_a_web_archive_is_read_as_the_page_in_it():
    archive = (
        b'MIME-Version: 1.0\r\nContent-Type: multipart/related; boundary="B"\r\n\r\n--B\r\n'
        b"Content-Type: text/html\r\nContent-Transfer-Encoding: quoted-printable\r\n"
        b"Content-Location: %b\r\n\r\n%b\r\n--B--\r\n"
    ) % (URL.encode(), quopri.encodestring(page("<p>The café is by the weir.</p>")))
    found = read_saved_page(archive)
    assert (found.stated_url, found.text) == (URL, f"{LEAD}\nThe café is by the weir.")


def test_a_saved_article_is_a_draft_without_its_menus():
    said = read_captions(page(f'<h2>Size</h2><p>It is <a href="{URL}">9 m</a> tall.</p>')).segments
    assert [(s.written.line, s.written.heading, s.text, s.written.links) for s in said] == [
        (2, "The weir", LEAD, ()),
        (4, "Size", "It is 9 m tall.", (URL,)),
    ]
