"""The algorithms."""

from qgis.core import (
    QgsProcessing,
    QgsProcessingOutputFile,
    QgsProcessingOutputHtml,
    QgsProcessingOutputRasterLayer,
    QgsProcessingOutputString,
    QgsProcessingOutputVectorLayer,
    QgsProcessingParameterCrs,
    QgsProcessingParameterExtent,
    QgsProcessingParameterFeatureSource,
    QgsProcessingParameterField,
    QgsProcessingParameterFile,
    QgsProcessingParameterFileDestination,
    QgsProcessingParameterFolderDestination,
    QgsProcessingParameterNumber,
    QgsProcessingParameterString,
)

from .verb import Answer, Form, Verb


def text(name: str, label: str) -> QgsProcessingParameterString:
    return QgsProcessingParameterString(name, label, optional=True)


def number(name: str, label: str) -> QgsProcessingParameterNumber:
    return QgsProcessingParameterNumber(name, label, QgsProcessingParameterNumber.Double, optional=True)


def area(name: str, label: str) -> QgsProcessingParameterFeatureSource:
    return QgsProcessingParameterFeatureSource(name, label, [QgsProcessing.TypeVectorPolygon], optional=True)


def project_field() -> QgsProcessingParameterFile:
    return QgsProcessingParameterFile("PROJECT", "Project, as made by Run", extension="gpkg")


def model_field() -> QgsProcessingParameterString:
    return text("MODEL", "Model, or several as A,B,C (default: the last fitted)")


def add_fit_fields(verb: Verb) -> list[str]:
    lines = [QgsProcessing.TypeVectorLine, QgsProcessing.TypeVectorPolygon]
    verb.add(
        QgsProcessingParameterFeatureSource("FAULTS", "Faults or coastlines", lines, optional=True),
        area("DOMAIN_POLYGONS", "Polygons of domains"),
        text("DOMAIN", "Column of domains: of those polygons, or else of the samples"),
        text("WITH", "Other columns to co-krige with, such as: Cu,As"),
    )
    verb.add(
        text("KERNEL", "Kernel, such as matern() + nugget() (default: chosen from the data)"),
        text("TRANSFORM", "Transform: none, log, boxcox or nscore"),
        text("WHERE", "Only rows where (SQL)"),
        text(
            "BELOW_DETECTION",
            "Cells such as <0.01 are: bound, half, limit or omit (default: bound, but half with a kernel)",
        ),
        text("LOWER", "Column of lower bounds, for rows with no value"),
        text("UPPER", "Column of upper bounds, for rows with no value"),
        text("OFFSET_BY", "Column of surveys or laboratories, to level"),
        text("REFERENCE", "The one to level them to"),
        advanced=True,
    )
    rules = ["WHERE", "BELOW_DETECTION", "LOWER", "UPPER", "OFFSET_BY", "REFERENCE"]
    return ["VALUE", "KERNEL", "TRANSFORM", "FAULTS", "WITH", *rules]


def domain_flags(form: Form) -> list[str]:
    if not form.values.get("DOMAIN_POLYGONS"):
        return form.flags("DOMAIN")
    return [f"--domain={form.text('DOMAIN')}={form.layer_file('DOMAIN_POLYGONS')}"]


def add_grid_fields(verb: Verb) -> list[str]:
    verb.add(
        number("RESOLUTION", "Cell size"),
        QgsProcessingParameterExtent("EXTENT", "Extent (default: near the samples)", optional=True),
        text("CONTOURS", "Contours: a step, or levels such as 200,500 (one level ends in a comma)"),
        area("MASK", "Map only within"),
        QgsProcessingParameterFolderDestination("OUT", "Folder for the results"),
    )
    verb.add(text("ALSO", "More rasters, such as: sd,p90,above:500,below:100,model-sd"), advanced=True)
    label = "CRS of the rasters and of the cell size (default: the project file's)"
    verb.add(QgsProcessingParameterCrs("OUT_CRS", label, optional=True), advanced=True)
    verb.addOutput(QgsProcessingOutputRasterLayer("MEAN", "Mean"))
    verb.addOutput(QgsProcessingOutputRasterLayer("VARIANCE", "Variance"))
    return ["RESOLUTION", "EXTENT", "CONTOURS", "MASK", "ALSO", "OUT_CRS"]


def add_plan_fields(verb: Verb) -> list[str]:
    verb.add(
        QgsProcessingParameterNumber("COUNT", "Holes to plan", defaultValue=10, minValue=1),
        number("CUTOFF", "Cut-off between ore and waste"),
        area("WITHIN", "Drill only within"),
        QgsProcessingParameterFeatureSource(
            "AVOID", "Do not drill in or near", [QgsProcessing.TypeVectorAnyGeometry], optional=True
        ),
        number("AVOID_DISTANCE", "Distance to keep from it (needed for lines and points)"),
    )
    verb.add(number("SPACING", "Least distance between holes"), advanced=True)
    verb.addOutput(QgsProcessingOutputVectorLayer("PLAN", "Planned holes"))
    return ["COUNT", "CUTOFF", "WITHIN", "AVOID", "AVOID_DISTANCE", "SPACING"]


class Run(Verb):
    """From a layer of samples to a map, the next places to drill, and a report. The model is chosen from the
    data. The folder also gets project.gpkg, which the other algorithms take."""

    title = "Run: samples to map and drill plan"

    def add_fields(self) -> None:
        self.add(
            QgsProcessingParameterFeatureSource("SAMPLES", "Samples", [QgsProcessing.TypeVectorPoint]),
            QgsProcessingParameterField("VALUE", "Column to map", parentLayerParameterName="SAMPLES"),
            text("SUITE", "More columns or formulas to map, such as: As,Sb,ratio=Cu/Zn"),
        )
        self.names = add_fit_fields(self) + add_plan_fields(self) + add_grid_fields(self)
        self.addOutput(QgsProcessingOutputFile("PROJECT", "Project"))
        self.addOutput(QgsProcessingOutputHtml("REPORT", "Report"))

    def work(self, form: Form) -> Answer:
        folder = form.destination("OUT")
        flags = [*form.flags(*self.names), *domain_flags(form)]
        if more := form.text("SUITE"):
            flags = [f"{flag},{more}" if flag.startswith("--value=") else flag for flag in flags]
        answer = form.call("run", form.layer_file("SAMPLES"), f"--out={folder}", *flags)
        form.feedback.pushInfo(answer["summary"])
        project = answer["project"]
        results = {"OUT": folder, "PROJECT": project, "REPORT": answer.get("report", answer)["path"]}
        results |= form.load_rasters(answer.get("map", answer))
        form.load_layer(project, answer["layer"])
        if answer.get("recommend"):
            results["PLAN"] = form.load_layer(project, answer["recommend"]["plan"])
        return results


class Fit(Verb):
    """Fits a model to a column of a project's samples. Map and Recommend then use it."""

    title = "Fit a model"

    def add_fields(self) -> None:
        self.add(
            project_field(),
            QgsProcessingParameterString("VALUE", "Column to model, a list A,B,C, or a formula: ratio=Cu/Zn"),
            text("LAYER", "Layer (default: the samples last imported)"),
            text("NAME", "Name of the model (default: the column's)"),
        )
        self.names = ["LAYER", "NAME", *add_fit_fields(self)]
        self.addOutput(QgsProcessingOutputString("MODEL", "Model"))
        self.addOutput(QgsProcessingOutputString("FITTED_KERNEL", "Fitted kernel"))

    def work(self, form: Form) -> Answer:
        answer = form.call("fit", form.text("PROJECT"), *form.flags(*self.names), *domain_flags(form))
        fits = answer.get("members", [answer])
        for fit in fits:
            for line in (*fit["rules"]["notes"], fit["description"], fit["kernel"]):
                form.feedback.pushInfo(line)
        return {"MODEL": ",".join(fit["model"] for fit in fits), "FITTED_KERNEL": fits[0]["kernel"]}


class Map(Verb):
    """Writes rasters of a model's mean and variance."""

    title = "Map a model"

    def add_fields(self) -> None:
        self.add(project_field(), model_field())
        self.names = ["MODEL", *add_grid_fields(self)]

    def work(self, form: Form) -> Answer:
        folder = form.destination("OUT")
        answer = form.call("map", form.text("PROJECT"), f"--out={folder}", *form.flags(*self.names))
        return {"OUT": folder, **form.load_rasters(answer)}


class Anomalies(Verb):
    """Ranks the samples and areas that stand above their local background, in one element or in several
    together. To follow them up, give the outlines to Recommend as the area to drill within."""

    title = "Find anomalies"

    def add_fields(self) -> None:
        self.add(
            project_field(),
            model_field(),
            number("THRESHOLD", "Standard deviations above background (default: 3)"),
            QgsProcessingParameterFileDestination("OUT", "File for the samples", "GeoPackage (*.gpkg)"),
        )
        self.addOutput(QgsProcessingOutputVectorLayer("OUTLINES", "Anomalous areas"))

    def work(self, form: Form) -> Answer:
        file = form.destination("OUT")
        flags = form.flags("MODEL", "THRESHOLD")
        answer = form.call("anomalies", form.text("PROJECT"), f"--out={file}", *flags)
        outlines = form.load(answer["outlines"], "Anomalous areas")
        return {"OUT": form.load(file, "Anomalous samples"), "OUTLINES": outlines}


class Predict(Verb):
    """Estimates at points, or gives the mean and the total over each polygon, with their uncertainty."""

    title = "Predict at points or over polygons"

    def add_fields(self) -> None:
        kinds = [QgsProcessing.TypeVectorPolygon, QgsProcessing.TypeVectorPoint]
        formats = "GeoPackage (*.gpkg);;Shapefile (*.shp);;GeoJSON (*.geojson);;CSV (*.csv)"
        self.add(
            project_field(),
            QgsProcessingParameterFeatureSource("TARGETS", "Polygons or points", kinds),
            model_field(),
            QgsProcessingParameterFileDestination("OUT", "File for the estimates", formats),
        )
        self.add(text("ALSO", "More columns, such as: sd,p90,above:500,below:100"), advanced=True)
        self.addOutput(QgsProcessingOutputVectorLayer("ESTIMATES", "Estimates"))

    def work(self, form: Form) -> Answer:
        file = form.destination("OUT")
        words = form.text("PROJECT"), form.layer_file("TARGETS"), f"--out={file}"
        answer = form.call("predict", *words, *form.flags("MODEL", "ALSO"))
        return {"OUT": file, "ESTIMATES": form.load(file, f"{answer.get('value', 'Suite')}: estimates")}


class Recommend(Verb):
    """Chooses the next places to drill. With a cut-off they best settle what is ore. Without one they most
    improve the map."""

    title = "Recommend where to drill"

    def add_fields(self) -> None:
        self.add(project_field(), model_field())
        self.names = ["MODEL", *add_plan_fields(self)]
        formats = "CSV (*.csv);;GeoPackage (*.gpkg);;KML (*.kml);;GeoJSON (*.geojson)"
        formats += ";;Shapefile (*.shp);;DXF (*.dxf);;GPX (*.gpx)"
        self.add(QgsProcessingParameterFileDestination("OUT", "File for the plan", formats))

    def work(self, form: Form) -> Answer:
        file, project = form.destination("OUT"), form.text("PROJECT")
        answer = form.call("recommend", project, f"--out={file}", *form.flags(*self.names))
        return {"OUT": file, "PLAN": form.load_layer(project, answer.get("recommend", answer)["plan"])}
