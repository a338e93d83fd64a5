#!/usr/bin/env python3
"""Makes the demo's pictures and sounds in dialogue-data. A running demo picks them up.

Usage: make.py [places] [people] [props] [sounds]. With no argument it makes all four.
Pictures need Pillow; sounds need espeak-ng and oggenc.
"""

import importlib
import sys
from pathlib import Path

sys.dont_write_bytecode = True
DATA = Path(__file__).resolve().parents[2] / "dialogue-data"


def path(name):
    (DATA / name).parent.mkdir(exist_ok=True)
    return DATA / name


for part in sys.argv[1:] or ["places", "people", "props", "sounds"]:
    module = importlib.import_module(part)
    if part == "sounds":
        for name, clip in module.clips():
            path(f"{name}.ogg").write_bytes(clip)
    else:
        for name, picture in module.pictures():
            picture.save(path(f"{name}.png"), optimize=True)
