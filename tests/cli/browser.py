"""Headless Chromium, for the report's tests and its benchmark."""

import json
import os
import shutil
from pathlib import Path

from selenium import webdriver
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.common.action_chains import ActionChains
from selenium.webdriver.support.ui import WebDriverWait

FLAGS = [
    "--headless",
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-dev-shm-usage",
    "--host-resolver-rules=MAP * ~NOTFOUND",
]


class Browser:
    def __init__(self):
        options = webdriver.ChromeOptions()
        options.binary_location = shutil.which("chromium")
        # Chromium does not start as root with its sandbox on.
        for flag in FLAGS + ["--no-sandbox"] * (os.geteuid() == 0):
            options.add_argument(flag)
        options.set_capability("goog:loggingPrefs", {"browser": "ALL", "performance": "ALL"})
        self.driver = webdriver.Chrome(service=Service(shutil.which("chromedriver")), options=options)

    def open(self, file, width=1280, height=900):
        size = {"width": width, "height": height, "deviceScaleFactor": 1, "mobile": False}
        self.driver.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", size)
        self.driver.get_log("performance")
        self.address = Path(file).resolve().as_uri()
        self.driver.get(self.address)
        WebDriverWait(self.driver, 60, 0.02).until(
            lambda _: self.script("return document.body.dataset.state")
        )
        self.assert_quiet()
        return self

    def assert_quiet(self):
        """No errors, and no request but for the page itself."""
        errors = self.driver.get_log("browser")
        assert errors == [], errors
        events = [json.loads(entry["message"])["message"] for entry in self.driver.get_log("performance")]
        sent = [e["params"] for e in events if e["method"] == "Network.requestWillBeSent"]
        requested = {each["request"]["url"] for each in sent if each["documentURL"] == self.address}
        assert requested <= {self.address, "data:,"}

    def script(self, source, *arguments):
        return self.driver.execute_script(source, *arguments)

    def all(self, selector):
        return self.driver.find_elements("css selector", selector)

    def one(self, selector):
        return self.all(selector)[0]

    def text(self, selector="main"):
        return self.script("return arguments[0].textContent", self.one(selector))

    def point_at(self, element, right=0, down=0):
        """Returns the actions, so that more can follow."""
        self.script("arguments[0].scrollIntoView({block: 'center'})", element)
        return ActionChains(self.driver, duration=0).move_to_element_with_offset(element, right, down)
