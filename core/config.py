"""The repository's settings."""

import tomllib
from dataclasses import dataclass

from .errors import Missing
from .model import Finding
from .source import Source, read_document

CONFIG = ".driftmap/config.toml"


@dataclass(frozen=True)
class Config:
    ignore: tuple[str, ...] = ()
    findings: tuple[Finding, ...] = ()


def read_config(source: Source) -> Config:
    try:
        return Config(tuple(tomllib.loads(read_document(source, CONFIG)).get("ignore", ())))
    except Missing:
        return Config()
