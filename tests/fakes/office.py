"""One short policy as DOCX, ODT and RTF, with some words struck out or deleted."""

import io
import zipfile

SALE = "sell café orders to “partners” &amp; &lt;brokers&gt;."
TABLE = [["Category", "Sold?"], ["Purchases", "Yes"], ["Biometrics", "No"]]
ITEMS = ["your name", "your address"]
LINK = "https://shop.example/out"


def package(parts):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    return packed.getvalue()


SCHEMAS = "http://schemas.openxmlformats.org"
RELATIONS = f"{SCHEMAS}/officeDocument/2006/relationships"
WORD = f'xmlns:w="{SCHEMAS}/wordprocessingml/2006/main" xmlns:r="{RELATIONS}"'


def _relations(*targets):
    listed = "".join(
        f'<Relationship Id="{kind}" Type="{RELATIONS}/{kind}" Target="{target}"'
        + (' TargetMode="External"/>' if kind == "hyperlink" else "/>")
        for kind, target in targets
    )
    return f'<Relationships xmlns="{SCHEMAS}/package/2006/relationships">{listed}</Relationships>'


DOCX_PARTS = {
    "[Content_Types].xml": f'<Types xmlns="{SCHEMAS}/package/2006/content-types">'
    '<Override PartName="/word/document.xml" ContentType="application/'
    'vnd.openxmlformats-officedocument.wordprocessingml.document.main+xml"/></Types>',
    "_rels/.rels": _relations(("officeDocument", "word/document.xml")),
    "word/_rels/document.xml.rels": _relations(
        ("hyperlink", LINK), ("styles", "styles.xml"), ("numbering", "numbering.xml")
    ),
    "word/styles.xml": f"<w:styles {WORD}>"
    + "".join(
        f'<w:style w:type="paragraph" w:styleId="H{n}"><w:name w:val="heading {n}"/></w:style>'
        for n in (1, 2)
    )
    + "</w:styles>",
    "word/numbering.xml": f'<w:numbering {WORD}><w:abstractNum w:abstractNumId="0">'
    '<w:lvl w:ilvl="0"><w:numFmt w:val="bullet"/></w:lvl></w:abstractNum>'
    '<w:num w:numId="1"><w:abstractNumId w:val="0"/></w:num></w:numbering>',
}


def docx():
    def run(text, style="", tag="t"):
        return f'<w:r><w:rPr>{style}</w:rPr><w:{tag} xml:space="preserve">{text}</w:{tag}></w:r>'

    def paragraph(*runs, style=""):
        return f"<w:p><w:pPr>{style}</w:pPr>{''.join(runs)}</w:p>"

    def heading(text, level):
        return paragraph(run(text), style=f'<w:pStyle w:val="H{level}"/>')

    bullet = '<w:numPr><w:ilvl w:val="0"/><w:numId w:val="1"/></w:numPr>'
    rows = ("".join(f"<w:tc>{paragraph(run(text))}</w:tc>" for text in row) for row in TABLE)
    body = [
        heading("Privacy policy", 1),
        heading("Sharing", 2),
        paragraph(
            run("We "),
            run("do not ", "<w:strike/>"),
            run("do not ", "<w:dstrike/>"),
            f"<w:del>{run('do not ', tag='delText')}</w:del>",
            f"<w:moveFrom>{run('do not ')}</w:moveFrom>",
            f"<w:ins>{run(SALE)}</w:ins>",
        ),
        paragraph(
            run("You may "),
            f'<w:hyperlink r:id="hyperlink">{run("opt out")}</w:hyperlink>',
            run(" at any time."),
        ),
        heading("Collection", 2),
        paragraph(run("We collect:")),
        *(paragraph(run(text), style=bullet) for text in ITEMS),
        f"<w:tbl>{''.join(f'<w:tr>{row}</w:tr>' for row in rows)}</w:tbl>",
    ]
    document = f"<w:document {WORD}><w:body>{''.join(body)}</w:body></w:document>"
    return package(DOCX_PARTS | {"word/document.xml": document})


def odt():
    names = " ".join(
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
        for name in ("office", "text", "table", "style")
    )
    cell = "<table:table-cell><text:p>{}</text:p></table:table-cell>".format
    rows = "".join(f"<table:table-row>{''.join(map(cell, row))}</table:table-row>" for row in TABLE)
    items = "".join(f"<text:list-item><text:p>{text}</text:p></text:list-item>" for text in ITEMS)
    content = f"""<office:document-content {names} xmlns:xlink="http://www.w3.org/1999/xlink">
<office:automatic-styles><style:style style:name="T1" style:family="text">
<style:text-properties style:text-line-through-style="solid"/></style:style>
</office:automatic-styles><office:body><office:text>
<text:tracked-changes><text:changed-region text:id="c1"><text:deletion><text:p>do not </text:p>
</text:deletion></text:changed-region></text:tracked-changes>
<text:h text:outline-level="1">Privacy policy</text:h>
<text:h text:outline-level="2">Sharing</text:h>
<text:p>We <text:span text:style-name="T1">do not </text:span>
<text:change text:change-id="c1"/>{SALE}</text:p>
<text:p>You may <text:a xlink:href="{LINK}">opt out</text:a> at any time.</text:p>
<text:h text:outline-level="2">Collection</text:h><text:p>We collect:</text:p>
<text:list>{items}</text:list><table:table>{rows}</table:table>
</office:text></office:body></office:document-content>"""
    mimetype = "application/vnd.oasis.opendocument.text"
    return package({"mimetype": mimetype, "content.xml": content, "META-INF/manifest.xml": "<m/>"})


def rtf():
    row = r"\trowd\cellx2000\cellx4000\pard\intbl {}\cell {}\cell\row ".format
    return (
        r"{\rtf1\ansi\ansicpg1252{\fonttbl{\f0 Helvetica;}}"
        r"\pard\outlinelevel0 Privacy policy\par\pard\outlinelevel1 Sharing\par"
        r"\pard We {\strike do not }{\deleted do not }"
        r"sell caf\'e9 orders to \u8220?partners\'94 & <brokers>.\par "
        r'You may {\field{\*\fldinst HYPERLINK "' + LINK + r'"}{\fldrslt opt out}} at any time.\par'
        r"\pard\outlinelevel1 Collection\par\pard We collect:\par"
        + "".join(rf"\bullet\tab {text}\par" for text in ITEMS)
        + "".join(row(*cells) for cells in TABLE)
        + "}"
    ).encode()
