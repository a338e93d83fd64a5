#!/usr/bin/env python3
"""Checks in headless Chromium that instances give the picture that meshes do.

draw_paths.py WASM SITE [PICTURE]. WASM is the example `draw_paths`, and SITE is the demo's, whose page it borrows.
"""

import shutil
import sys
import tempfile
from pathlib import Path

from chromium import browsing, serving

# From the example.
PANEL, HALF = 0x203050, 400

# The greatest difference of a channel between the two halves, and how many pixels of the left one are bright.
COMPARE = """
const [png, half, done] = arguments, image = new Image();
image.onload = () => {
    const context = new OffscreenCanvas(image.width, image.height).getContext("2d");
    context.drawImage(image, 0, 0);
    const [left, right] = [0, half].map(x => context.getImageData(x, 0, half, image.height).data);
    done([
        left.reduce((worst, channel, at) => Math.max(worst, Math.abs(channel - right[at])), 0),
        left.filter((channel, at) => at % 4 == 0 && channel > 200).length,
    ]);
};
image.src = "data:image/png;base64," + png;
"""


def main(wasm: str, demo: str, picture: str | None = None) -> None:
    with tempfile.TemporaryDirectory() as folder:
        site = Path(shutil.copytree(demo, Path(folder, "site")))
        shutil.copy(wasm, site / "game-demo.wasm")
        with serving(site) as url, browsing() as browser:
            browser.set_screen(2 * HALF, 600)
            browser.ask("/url", {"url": url})
            browser.until("both panels", lambda: browser.find(PANEL).pixels > 300_000)
            if picture:
                browser.photograph(Path(picture))
            worst, bright = browser.run(COMPARE, browser.ask("/screenshot"), HALF)
            browser.check_console()
    assert bright > 5000, f"only {bright} pixels are text"
    # The halves stand at different places, so their vertices round differently.
    assert worst <= 2, f"the two halves differ by {worst} of 255"


if __name__ == "__main__":
    main(*sys.argv[1:])
