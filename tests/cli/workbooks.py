"""XLSX files with what GDAL cannot write: formats, and gaps between rows."""

from xml.sax.saxutils import escape
from zipfile import ZipFile

MAIN = 'xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"'
LINKS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
PACKAGE = "http://schemas.openxmlformats.org/package/2006"
PERCENT, CUSTOM_PERCENT, PRINTED_PERCENT, BELOW, ABOVE, MASKED = range(1, 7)
STYLES = (
    f'<styleSheet {MAIN}><numFmts><numFmt numFmtId="164" formatCode="0.000%"/>'
    '<numFmt numFmtId="165" formatCode="0.00&quot;%&quot;"/>'
    '<numFmt numFmtId="166" formatCode="[Red]&quot;&lt;=&quot;0.0"/>'
    '<numFmt numFmtId="167" formatCode="\\&gt;0"/>'
    '<numFmt numFmtId="168" formatCode="[&lt;2]&quot;&lt;2&quot;;0.0"/></numFmts><cellXfs><xf numFmtId="0"/>'
    '<xf numFmtId="10"/><xf numFmtId="164"/><xf numFmtId="165"/>'
    '<xf numFmtId="166"/><xf numFmtId="167"/><xf numFmtId="168"/></cellXfs></styleSheet>'
)


def cell_xml(place, cell):
    if isinstance(cell, str):
        return f'<c r="{place}" t="inlineStr"><is><t>{escape(cell)}</t></is></c>'
    number, style = cell if isinstance(cell, tuple) else (cell, 0)
    return f'<c r="{place}" s="{style}"><v>{number}</v></c>'


def workbook(name, **sheets):
    """A sheet is a list of rows, or a dict by row number. A cell is text, a number, or (number, style)."""
    with ZipFile(name, "w") as book:
        listed = links = ""
        for k, (title, rows) in enumerate(sheets.items(), 1):
            body = "".join(
                f'<row r="{r}">{"".join(cell_xml(f"{chr(65 + c)}{r}", v) for c, v in enumerate(row))}</row>'
                for r, row in (rows.items() if isinstance(rows, dict) else enumerate(rows, 1))
            )
            book.writestr(
                f"xl/worksheets/sheet{k}.xml", f"<worksheet {MAIN}><sheetData>{body}</sheetData></worksheet>"
            )
            listed += f'<sheet name="{title}" sheetId="{k}" r:id="rId{k}"/>'
            links += f'<Relationship Id="rId{k}" Type="{LINKS}/worksheet" Target="worksheets/sheet{k}.xml"/>'
        book.writestr(
            "xl/workbook.xml", f'<workbook {MAIN} xmlns:r="{LINKS}"><sheets>{listed}</sheets></workbook>'
        )
        book.writestr(
            "xl/_rels/workbook.xml.rels",
            f'<Relationships xmlns="{PACKAGE}/relationships">{links}</Relationships>',
        )
        book.writestr("xl/styles.xml", STYLES)
        sheet_type = "application/vnd.openxmlformats-officedocument.spreadsheetml.worksheet+xml"
        book.writestr(
            "[Content_Types].xml",
            f'<Types xmlns="{PACKAGE}/content-types">'
            f'<Default Extension="xml" ContentType="{sheet_type}"/></Types>',
        )
    return name
