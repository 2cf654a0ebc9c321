"""Calls `krige`, and passes its progress, warnings and errors on to QGIS."""

import json
import os
import re
import shlex
import shutil
import subprocess
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from queue import Empty, SimpleQueue
from typing import Any

from processing.core.ProcessingConfig import ProcessingConfig
from qgis.core import QgsProcessingException, QgsProcessingFeedback

PROGRAM_SETTING = "KRIGE_PROGRAM"
PROGRESS_LINE = re.compile(r"([^:]+): (\d+)%(, .+ left)?")


def find_program() -> str:
    name = ProcessingConfig.getSetting(PROGRAM_SETTING) or "krige"
    program = shutil.which(name)
    if program is None:
        raise QgsProcessingException(
            f"krige is not installed: there is no program '{name}'. Install libkrige, or say where krige is "
            "under Settings > Options > Processing > Providers > Krige."
        )
    return program


def pass_on(source: Iterable[str], lines: SimpleQueue[str]) -> None:
    for line in source:
        lines.put(line.rstrip())


def call(words: list[str], feedback: QgsProcessingFeedback) -> dict[str, Any]:
    """Returns the verb's JSON. A call that is cancelled changes no file."""
    command = [find_program(), *words, "--json"]
    feedback.pushCommandInfo(shlex.join(["krige", *words]))
    lines: SimpleQueue[str] = SimpleQueue()
    said = []
    stage = ""
    with (
        ThreadPoolExecutor(2) as readers,
        subprocess.Popen(
            command,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            encoding="utf-8",
            errors="replace",
            env={**os.environ, "KRIGE_PROGRESS_SECONDS": "0.2"},
        ) as process,
    ):
        assert process.stdout
        output = readers.submit(process.stdout.read)
        reading = readers.submit(pass_on, process.stderr or (), lines)
        while not (reading.done() and lines.empty()):
            if feedback.isCanceled():
                process.terminate()
            try:
                line = lines.get(timeout=0.05)
            except Empty:
                continue
            if progress := PROGRESS_LINE.fullmatch(line):
                if progress[1] != stage:
                    stage = progress[1]
                    feedback.setProgressText(stage)
                feedback.setProgress(int(progress[2]))
            else:
                said.append(line)
        text = output.result()
    if process.returncode != 0 and feedback.isCanceled():
        raise QgsProcessingException("Cancelled. Nothing was changed.")
    try:
        answer: dict[str, Any] = json.loads(text)
    except ValueError:
        raise QgsProcessingException(
            "\n".join([f"krige ended with status {process.returncode}.", *said])
        ) from None
    if process.returncode != 0:
        raise QgsProcessingException(answer["error"])
    for warning in answer["warnings"]:
        feedback.pushWarning(warning)
    feedback.setProgress(100)
    return answer
