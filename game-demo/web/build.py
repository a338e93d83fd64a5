#!/usr/bin/env python3
"""Builds the demo for a browser: its wasm, its pack and its page, in target/site."""

import argparse
import json
import os
import shutil
import subprocess
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent.parent
TARGET = "wasm32-unknown-unknown"


def run(*command, **options):
    return subprocess.run(command, cwd=ROOT, check=True, **options).stdout


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--profile", default="web", help="Cargo's profile (default: web)")
    profile = parser.parse_args().profile

    metadata = json.loads(
        run("cargo", "metadata", "--format-version=1", f"--filter-platform={TARGET}", stdout=subprocess.PIPE)
    )
    built = Path(metadata["target_directory"])
    site = built / "site"
    site.mkdir(parents=True, exist_ok=True)

    run("cargo", "build", "-p", "game-demo", "--features", "audio", "--target", TARGET, "--profile", profile)
    shutil.copy(built / TARGET / ("debug" if profile == "dev" else profile) / "game-demo.wasm", site)

    cueline = os.environ.get("CUELINE") or shutil.which("cueline")
    cueline = [cueline] if cueline else ["cargo", "run", "-p", "cueline-cli", "--"]
    run(*cueline, "pack", "dialogue-data", "--out", site / "dialogue-data.cuepack")

    # The loader has to be that of the very miniquad which is in the wasm.
    miniquad = next(package for package in metadata["packages"] if package["name"] == "miniquad")
    shutil.copy(Path(miniquad["manifest_path"]).parent / "js" / "gl.js", site)
    for file in [HERE / "index.html", ROOT / "presenters/web/cueline.js", *(ROOT / "dialogue-data/fonts").glob("*.txt")]:
        shutil.copy(file, site)
    print(f"To play it: python3 -m http.server --bind 127.0.0.1 --directory {site}")


if __name__ == "__main__":
    main()
