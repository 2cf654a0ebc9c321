"""What the algorithms share: a form whose fields become flags, and results that are added to the map."""

import shlex
from pathlib import Path
from typing import Any

from qgis.core import (
    QgsDataProvider,
    QgsProcessingAlgorithm,
    QgsProcessingContext,
    QgsProcessingException,
    QgsProcessingFeedback,
    QgsProcessingParameterBoolean,
    QgsProcessingParameterDefinition,
    QgsProcessingParameterString,
    QgsProcessingUtils,
    QgsVectorFileWriter,
)

from .program import call

Answer = dict[str, Any]


class Form:
    """One use of an algorithm. A field named MAX_DISTANCE is the flag --max-distance."""

    def __init__(
        self,
        algorithm: QgsProcessingAlgorithm,
        values: dict[str, Any],
        context: QgsProcessingContext,
        feedback: QgsProcessingFeedback,
    ) -> None:
        self.algorithm, self.values, self.context, self.feedback = algorithm, values, context, feedback

    def text(self, name: str) -> str:
        return str(self.algorithm.parameterAsString(self.values, name, self.context))

    def destination(self, name: str) -> str:
        return str(self.algorithm.parameterAsFileOutput(self.values, name, self.context))

    def layer_file(self, name: str) -> str:
        """The layer as QGIS shows it, with its filter, selection, unsaved edits and CRS, in a file."""
        source = self.algorithm.parameterAsSource(self.values, name, self.context)
        title = source.sourceName()
        stem = "".join(c if c.isalnum() else "_" for c in title)[:60] or "samples"
        file = str(QgsProcessingUtils.generateTempFilename(f"{stem}.gpkg"))
        options = QgsVectorFileWriter.SaveVectorOptions()
        # A column of the layer may be called fid without being a key.
        options.layerOptions = ["FID=qgis_feature", "SPATIAL_INDEX=NO"]
        writer = QgsVectorFileWriter.create(
            file,
            source.fields(),
            source.wkbType(),
            source.sourceCrs(),
            self.context.transformContext(),
            options,
        )
        if writer.hasError() or not writer.addFeatures(source.getFeatures()):
            raise QgsProcessingException(f"Cannot pass on layer {title}: {writer.errorMessage()}")
        return file

    def flags(self, *names: str) -> list[str]:
        words = []
        for name in names:
            kind = self.algorithm.parameterDefinition(name).type()
            flag = "--" + name.lower().replace("_", "-")
            if not self.text(name) and not (kind in ("source", "extent", "crs") and self.values.get(name)):
                continue
            if kind == "extent":
                words += self.extent_flags(name)
            elif kind == "crs":
                crs = self.algorithm.parameterAsCrs(self.values, name, self.context)
                words += [f"{flag}={crs.toWkt(crs.WKT_PREFERRED)}"] if crs.isValid() else []
            else:
                words.append(f"{flag}={self.layer_file(name) if kind == 'source' else self.text(name)}")
        return words

    def extent_flags(self, name: str) -> list[str]:
        box = self.algorithm.parameterAsExtent(self.values, name, self.context)
        crs = self.algorithm.parameterAsExtentCrs(self.values, name, self.context)
        words = [f"--extent={box.xMinimum()},{box.yMinimum()},{box.xMaximum()},{box.yMaximum()}"]
        return [*words, f"--extent-crs={crs.toWkt(crs.WKT_PREFERRED)}"] if crs.isValid() else words

    def call(self, verb: str, *words: str) -> Answer:
        try:
            more = shlex.split(self.text("MORE"))
        except ValueError as error:
            raise QgsProcessingException(f"More flags: {error}") from None
        if self.algorithm.parameterAsBool(self.values, "OVERWRITE", self.context):
            more.append("--overwrite")
        return call([verb, *words, *more], self.feedback)

    def load(self, source: str, title: str) -> str:
        """Adds a result to the map once the algorithm has finished. It brings its own style."""
        details = QgsProcessingContext.LayerDetails(title, self.context.project())
        details.forceName = True
        self.context.addLayerToLoadOnCompletion(source, details)
        return source

    def load_rasters(self, mapped: Answer) -> Answer:
        """The variance is written too, but left off the map, where it would hide the mean."""
        if "members" in mapped:
            loaded = [self.load_rasters(member.get("map", member)) for member in mapped["members"]]
            return loaded[0]
        paths = {file["name"]: file["path"] for file in mapped["files"]}
        for name, path in paths.items():
            if name != "variance":
                self.load(path, f"{mapped['value']}: {name}")
        if contours := mapped.get("contours"):
            for file, layer in (contours["bands_path"], "contour_bands"), (contours["path"], "contours"):
                source = f"{file}|layername={layer}" if file.endswith(".gpkg") else file
                self.load(source, f"{mapped['value']}: {layer}")
        return {"MEAN": paths["mean"], "VARIANCE": paths["variance"]}

    def load_layer(self, project: str, layer: str) -> str:
        return self.load(f"{Path(project).absolute()}|layername={layer}", layer)


class Verb(QgsProcessingAlgorithm):  # type: ignore[misc]
    """A subclass is named after its verb, and its docstring is its help."""

    title = ""

    def add_fields(self) -> None:
        raise NotImplementedError

    def work(self, form: Form) -> Answer:
        raise NotImplementedError

    def add(self, *fields: QgsProcessingParameterDefinition, advanced: bool = False) -> None:
        for field in fields:
            if advanced:
                field.setFlags(field.flags() | QgsProcessingParameterDefinition.FlagAdvanced)
            self.addParameter(field)

    def name(self) -> str:
        return type(self).__name__.lower()

    def displayName(self) -> str:
        return self.title

    def shortHelpString(self) -> str:
        return " ".join(str(self.__doc__).split())

    def createInstance(self) -> "Verb":
        return type(self)()

    def initAlgorithm(self, _configuration: object = None) -> None:
        self.add_fields()
        self.add(QgsProcessingParameterBoolean("OVERWRITE", "Replace earlier results (never samples)", False))
        label = f"More flags, as in: krige {self.name()} --help"
        self.add(QgsProcessingParameterString("MORE", label, optional=True), advanced=True)

    def processAlgorithm(
        self, values: dict[str, Any], context: QgsProcessingContext, feedback: QgsProcessingFeedback
    ) -> Answer:
        return self.work(Form(self, values, context, feedback))

    def postProcessAlgorithm(self, context: QgsProcessingContext, _feedback: QgsProcessingFeedback) -> Answer:
        """Processing opens results without their styles, and does not reopen those already on the map."""
        for source in context.layersToLoadOnCompletion():
            if layer := QgsProcessingUtils.mapLayerFromString(source, context):
                options = QgsDataProvider.ProviderOptions()
                layer.setDataSource(layer.source(), layer.name(), layer.providerType(), options, True)
                layer.triggerRepaint()
        return {}
