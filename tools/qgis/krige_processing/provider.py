from processing.core.ProcessingConfig import ProcessingConfig, Setting
from qgis.core import QgsProcessingProvider

from .program import PROGRAM_SETTING
from .verbs import Anomalies, Fit, Map, Predict, Recommend, Run


class Provider(QgsProcessingProvider):  # type: ignore[misc]
    def id(self) -> str:
        return "krige"

    def name(self) -> str:
        return "Krige"

    def load(self) -> bool:
        ProcessingConfig.settingIcons[self.name()] = self.icon()
        label = "The program krige, if it is not on the path"
        ProcessingConfig.addSetting(Setting(self.name(), PROGRAM_SETTING, label, "", valuetype=Setting.FILE))
        ProcessingConfig.readSettings()
        self.refreshAlgorithms()
        return True

    def unload(self) -> None:
        ProcessingConfig.removeSetting(PROGRAM_SETTING)

    def loadAlgorithms(self) -> None:
        for verb in (Run, Fit, Map, Predict, Anomalies, Recommend):
            self.addAlgorithm(verb())
