"""One table, saved in the ways that people save it, is stored the same."""

import os

import pytest
from osgeo import ogr
from projects import rows, sql, write

HEADER = ["Hole", "Easting", "Northing", "Au", "Cu µg/g"]
DATA = [
    ["007", "445198.25", "6494110.5", "<0.01", "1250.5"],
    ["B12", "445298.5", "6494210.75", "0.125", "NS"],
    ["B13", "445398.75", "6494310", "2.375", "3"],
]


def table(delimiter=",", end="\n", cell=str, above=(), below_header=(), below=()):
    body = [[cell(value) for value in row] for row in DATA]
    return "".join(delimiter.join(row) + end for row in [*above, HEADER, *below_header, *body, *below])


def grouped(value):
    return f'"{float(value):,}"' if "." in value and value[0] != "<" else value


def stored(krige, name, *flags):
    krige("import", "p.gpkg", name, "--layer", name, *flags)
    return [
        {key.lower(): value for key, value in row.items() if key != "source"} for row in rows("p.gpkg", name)
    ]


VARIANTS = {
    "semicolon": table(";"),
    "tab": table("\t"),
    "pipe": table("|"),
    "spaces after commas": table(", "),
    "aligned": table("   ").replace("Cu µg/g", '"Cu µg/g"'),
    "aligned with tabs": table("\t").replace("B13\t", "B13\t\t").replace("Cu µg/g", '"Cu µg/g"'),
    "spaces around semicolons": table(" ; "),
    "sep line": "sep=;\n" + table(";"),
    "decimal commas": table(";", cell=lambda value: value.replace(".", ",")),
    "quoted decimal commas": table(cell=lambda value: '"' + value.replace(".", ",") + '"'),
    "quoted thousands": table(cell=grouped),
    "german thousands": table(";", cell=lambda value: grouped(value).translate({44: 46, 46: 44})),
    "bom": "\ufeff" + table(),
    "crlf": table(end="\r\n"),
    "cr": table(end="\r"),
    "no last line end": table().rstrip(),
    "titles": table(above=[["Soil survey 2021"], ["Job", "12345", "", "", ""], [""]]),
    "units": table(below_header=[["", "m", "m", "ppm", "(ppm)"]]),
    "empty rows and columns": table(end=",,\n\n,,,,\n"),
    "empty first column": "," + table(end="\n,"),
    "upper case": table().replace("Easting,Northing", "EASTING,NORTHING"),
    "totals": table(below=[["Total", "1335895.5", "19482631.25", "2.5", "1253.5"]]),
    "statistics": table(
        below=[[label, "3", "3", "3", "3"] for label in ("Min", "Std Dev", "Count", "Mittelwert")]
    ),
    "methods and limits": table(
        below_header=[
            ["Method", "", "", "FA", "ICP"],
            ["LOD", "1", "1", "0.01", "2"],
            ["", "m", "m", "ppm", "ppm"],
        ]
    ),
    "limits last": table(
        below_header=[["", "m", "m", "ppm", "ppm"], ["Detection limit", "0", "0", "0.01", "2"]]
    ),
    "analytes above": table(
        above=[
            ["", "", "Method", "FA", "ICP"],
            ["", "", "Analyte", *HEADER[3:]],
            ["", "", "MDL", "0.01", "2"],
        ]
    ).replace("Northing,Au,Cu µg/g", "Northing,,"),
    "note with commas": table(
        below=[[""], ["Samples were dried, sieved, milled, split, digested, and read"]]
    ),
    "header twice": table().replace("B13", ",".join(HEADER) + "\nB13"),
    "apostrophe": table().replace("2.375", "'2.375"),
}


@pytest.mark.parametrize("variant", VARIANTS)
def test_dialects(krige, variant):
    assert stored(krige, write("b.txt", VARIANTS[variant])) == stored(krige, write("a.csv", table()))


@pytest.mark.parametrize("encoding", ["utf-16", "cp1252", "utf-8-sig"])
def test_encodings(krige, encoding):
    assert stored(krige, write("b.txt", table("\t"), encoding)) == stored(krige, write("a.csv", table()))


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
@pytest.mark.parametrize("plain_rows", [0, 30_000])
def test_a_lone_accent_is_read_right(krige, encoding, plain_rows):
    text = "x,y,site\n" + "1000,2000,Ah\n" * plain_rows + "1500,2500,Forêt\n"
    krige("import", "p.gpkg", write("b.csv", text, encoding), "--crs", "none")
    assert sql("p.gpkg", "SELECT site FROM b WHERE x = 1500") == [("Forêt",)]


def test_an_encoding_that_cannot_be_told_is_asked_for(krige):
    write("b.txt", "x,y,v\n100,200,3\n", "utf-16-le")
    assert "--encoding" in krige.fails("import", "p.gpkg", "b.txt")
    assert stored(krige, "b.txt", "--encoding", "utf-16le")[0]["v"] == 3


def test_workbooks(krige):
    book = ogr.GetDriverByName("XLSX").CreateDataSource("b.xlsx")
    for name in ("Assays", "Copy"):
        sheet = book.CreateLayer(name)
        for column in ["Report", "of", "the", "lab", "2021"]:
            sheet.CreateField(ogr.FieldDefn(column))
        for row in [HEADER, *DATA]:
            feature = ogr.Feature(sheet.GetLayerDefn())
            for i, value in enumerate(row):
                feature.SetField(i, value)
            sheet.CreateFeature(feature)
    del book
    assert "--sheet with one of: Assays, Copy" in krige.fails("import", "p.gpkg", "b.xlsx")
    assert stored(krige, "b.xlsx", "--sheet", "assays") == stored(krige, write("a.csv", table()))


def test_geoeas_and_bare_xyz(krige):
    clean = stored(krige, write("a.csv", "x,y,z\n100,200,0.5\n300,400,1e31\n"))
    assert stored(krige, write("b.dat", "Title\n3\nx\tm\ny\nz, ppm\n100\t200  .5\n300,400,1E31\n")) == clean
    assert stored(krige, write("c.xyz", " 100 200 0.5\n 300 400 1e31\n")) == clean


def test_inch_marks_and_quoted_line_breaks(krige):
    write("a.csv", 'x,y,note\n100,200,6" core\n300,400,"two\nlines, ""quoted"""\n500,600,end\n')
    assert [row["note"] for row in stored(krige, "a.csv")] == ['6" core', 'two\nlines, "quoted"', "end"]


def test_a_late_decimal_is_not_rounded(krige):
    write("a.csv", "x,y,v\n" + "".join(f"{i},500,1\n" for i in range(30_000)) + "1,501,0.7\n")
    assert stored(krige, "a.csv")[-1]["v"] == 0.7


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("x;y;v\n100;200;1,234\n", "line 2, column 'v': 1,234 could be 1234 or 1.234. Give --decimal"),
        ("x,y,v\n100,200,1\r\n\r\n100,300,1,5\n", "line 4 has 4 cells"),
        ("x y a b\n100 200 1 2\n100 300   2\n", "line 3 has 3 cells"),
        ('x,y,v\n100,200,"6 core\n100,300,1\n', "line 2 opens a quotation mark"),
        ('x,y,v\n100,200,"6 core\n100,300,1\n100,400,6"\n', "line 2 opens a quotation mark"),
        ("x,y,v\n", "no rows"),
        ("", "empty"),
        ("lon,lat,v\n5°45'E,50°59'N,1\n", "--crs"),
    ],
)
def test_what_is_ambiguous_is_refused_with_its_cause(krige, text, cause):
    message = krige.fails("import", "p.gpkg", write("a.csv", text))
    assert "a.csv" in message
    assert cause in message


def test_the_decimal_flag_settles_it(krige):
    assert stored(krige, write("a.csv", "x;y;v\n100;200;1,234\n"), "--decimal", "comma")[0]["v"] == 1.234


@pytest.mark.parametrize(
    ("head", "piece", "cause"),
    [("x,y", ",c", "990"), ("x,y,v\n100,200,", "a", "1,000,000 bytes"), ("x,y,v\n1,2,3", ",4", "990")],
)
def test_limits(krige, head, piece, cause):
    assert cause in krige.fails("import", "p.gpkg", write("a.csv", head + piece * 2_000_000))


def test_the_widest_table_imports(krige):
    write("a.csv", "x,y" + "".join(f",c{i}" for i in range(988)) + "\n100,200" + ",<1" * 988 + "\n")
    assert stored(krige, "a.csv")[0]["c987_text"] == "<1"


def test_too_many_rows_are_refused_before_they_are_read(krige):
    # A reader that went row by row would first meet the fault in line 3.
    with open("a.csv", "wb") as file:
        file.write(b"x,y\n1,2\n1,2,3\n")
        for _ in range(102):
            file.write(b"1\n" * 1_000_000)
    message = krige.fails("import", "p.gpkg", "a.csv")
    os.remove("a.csv")
    assert "over 100,000,000 rows" in message


def test_what_would_be_misread_is_refused(krige):
    swapped = table().replace("B13", "Hole,Easting,Northing,Cu µg/g,Au\nB13")
    assert "line 4" in krige.fails("import", "p.gpkg", write("a.csv", swapped))
    thousands = "x\ty\tZn\n1000\t2000\t1.022\n1100\t2100\t640\n"
    assert "--decimal" in krige.fails("import", "p.gpkg", write("b.txt", thousands))
    krige("import", "p.gpkg", write("c.csv", "Sample,x,y,Zn_ppm\n12.1,1000,2000,180\n12.10,1100,2100,200\n"))
    assert [row["Sample"] for row in rows("p.gpkg", "c")] == ["12.1", "12.10"]
    later = "Sample,x,y,Zn_ppm\nMethod,,,ICP\nUnits,m,m,%\n13,1200,2200,0.02\n"
    assert "%" in krige.fails("import", "p.gpkg", write("d.csv", later), "--append")


@pytest.mark.parametrize(
    ("header", "first", "second"),
    [
        ("Longitude,Latitude", "70°30'36.0\"W,33°12'00\"S", "70°36'W,33°15'S"),
        ("Longitude,Latitude", "W70 30.6,S33 12", "-70:36:00,-33:15:00"),
        ("Longitude,Latitude", "70.51W,33.2S", "70.6 w,33.25°S"),
        ("Longitude (W),Latitude (S)", "70.51,33.2", "-70.6,33.25"),
    ],
)
def test_degrees_as_surveyors_write_them(krige, header, first, second):
    flags = "--crs", "EPSG:4326", "--to-crs", "EPSG:32719"
    krige("import", "p.gpkg", write("a.csv", f"{header},Cu\n{first},1\n{second},2\n"), *flags)
    krige("import", "p.gpkg", write("b.csv", "lon,lat,Cu\n-70.51,-33.2,1\n-70.6,-33.25,2\n"), *flags)
    project = ogr.Open("p.gpkg")
    found, wanted = (
        [x for row in project.GetLayerByName(name) for x in row.GetGeometryRef().GetPoint_2D()]
        for name in "ab"
    )
    assert found == pytest.approx(wanted, abs=1e-6)
