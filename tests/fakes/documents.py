"""Small documents for tests, and the shortest ways to read them."""

import zlib

from knowledge.document.formats import Format, parse
from knowledge.document.sentences import sentences_of


def read(source, format=Format.HTML):
    return sentences_of(parse(source.encode() if isinstance(source, str) else source, format))


def texts(source, format=Format.HTML):
    return [sentence.text for sentence in read(source, format)]


def line(text, y, size=10, bold=False, x=50):
    """The PDF operators that write one line."""
    return f"BT /{'B' if bold else 'R'} {size} Tf {x} {y} Td ({text}) Tj ET\n"


def pdf(*pages, page_entries="", trailer="", box="[0 0 600 800]"):
    """A real PDF. Each page is its operators, or those already deflated, as bytes."""
    font = "<</Type/Font/Subtype/Type1/BaseFont/{}>>".format
    fonts = f"<</Font<</R {font('Helvetica')}/B {font('Helvetica-Bold')}>>>>"
    kids = " ".join(f"{3 + 2 * number} 0 R" for number in range(len(pages)))
    objects = [
        b"<</Type/Catalog/Pages 2 0 R>>",
        f"<</Type/Pages/Kids[{kids}]/Count {len(pages)}>>".encode(),
    ]
    for page in pages:
        data = page if isinstance(page, bytes) else zlib.compress(page.encode())
        objects += [
            f"<</Type/Page/Parent 2 0 R/MediaBox{box}/Resources{fonts}"
            f"/Contents {len(objects) + 2} 0 R{page_entries}>>".encode(),
            b"<</Filter/FlateDecode/Length %d>>\nstream\n%s\nendstream" % (len(data), data),
        ]
    content, table = b"%PDF-1.4\n", "0000000000 65535 f \n"
    for number, body in enumerate(objects, 1):
        table += f"{len(content):010} 00000 n \n"
        content += b"%d 0 obj\n%s\nendobj\n" % (number, body)
    size = len(objects) + 1
    end = f"xref\n0 {size}\n{table}trailer\n<</Size {size}/Root 1 0 R{trailer}>>\n"
    return content + f"{end}startxref\n{len(content)}\n%%EOF".encode()
