#!/usr/bin/env python3
"""Plays the built site through a menu in headless Chromium, and judges by its pixels alone.

test.py SITE [PICTURE]. It needs `chromium` and `chromedriver` on PATH.
"""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[2] / "presenters" / "web"))
from chromium import Browser, Patch, browsing, serving

# From dialogue-data/themes/harbour.toml, and the colour that markup calls gold.
BOX, HIGHLIGHT, GOLD = 0x10172B, 0x34457D, 0xFFD25A
SPACE, ENTER, DOWN, UP = " ", "\ue007", "\ue015", "\ue013"

IMPORTS = """
WebAssembly.compileStreaming(fetch("game-demo.wasm")).then(module => arguments[0](
    WebAssembly.Module.imports(module)
        .filter(it => it.module != "env" && !/^__wbindgen_(describe|externref)/.test(it.name)).map(it => it.name)));
"""


def play(browser: Browser, url: str, picture: str | None) -> None:
    def find(rgb: int) -> Patch:
        return browser.find(rgb, below=0.4)

    def has_menu() -> bool:
        return find(HIGHLIGHT).pixels > 5000

    browser.set_screen(960, 540)
    browser.ask("/url", {"url": url})
    assert browser.run(IMPORTS) == [], "the wasm has imports that the loader cannot supply"
    browser.until("the opening's box", lambda: find(BOX).pixels > 30000)
    browser.until("Maren's menu", has_menu, lambda: browser.press(SPACE))
    assert find(GOLD).pixels == 0

    first = find(HIGHLIGHT).top
    browser.press(DOWN)
    browser.until("the selection move down", lambda: find(HIGHLIGHT).top > first + 10)
    if picture:
        browser.photograph(Path(picture))
    browser.press(UP)
    browser.until("the selection move up", lambda: find(HIGHLIGHT).top == first)
    browser.press(ENTER)
    browser.until("her answer, with its words in gold", lambda: not has_menu() and find(GOLD).pixels > 20)
    browser.check_console()


def main(site: str, picture: str | None = None) -> None:
    with serving(Path(site)) as url, browsing() as browser:
        play(browser, url, picture)


if __name__ == "__main__":
    main(*sys.argv[1:])
