#!/usr/bin/env python3
"""Exports a story as a page, and plays it in headless Chromium by touch alone.

page.py CUELINE [OPTION...], where the options go to `cueline export --web`.
"""

import contextlib
import json
import shutil
import subprocess
import sys
import tempfile
import urllib.error
from pathlib import Path

HERE = Path(__file__).resolve().parent
sys.path.insert(0, str(HERE.parents[3] / "presenters" / "web"))
from chromium import Browser, browsing, serving  # noqa: E402

# From the story and its theme.
TITLE, HIGHLIGHT, FRIEND, KEY_BORDER = 0x00FFFF, 0xFF00FF, 0x00FF00, 0xFF8000
NOVEL_HIGHLIGHT = 0x54407E
WIDTH, HEIGHT = 640, 360
MARKUP = "<img src=x onerror=window.ran=1>\"'`${x}<!--"
MARKED_TITLE = "Ferry </title></script><script>window.ran=1</script>&amp;"

# Notes the loudest sample that a running context is given to play.
LISTEN = """
window.peak = 0;
const start = AudioBufferSourceNode.prototype.start;
AudioBufferSourceNode.prototype.start = function (when) {
    if (this.context.state == "running") peak = Math.max(peak, ...this.buffer.getChannelData(0));
    start.call(this, when);
};
"""


class Tester:
    def __init__(self, browser: Browser) -> None:
        self.browser = browser

    def open(self, url: str) -> None:
        self.browser.ask("/url", {"url": url})
        self.browser.until("the title", lambda: self.browser.find(TITLE).pixels > 50)

    def stored(self, file: str) -> str:
        items = self.browser.evaluate("Object.entries(localStorage)")
        return next((str(text) for key, text in items if key.endswith(file)), "{}")

    def reach(self, words: str) -> None:
        self.browser.until(words, lambda: json.loads(self.stored("autosave.json")).get("excerpt") == words)

    def tap_row(self, below: int, highlight: int = HIGHLIGHT) -> None:
        """Taps the row that is so many below the highlighted one."""
        # The gradient of a backdrop may pass through the same colour.
        row = self.browser.find(highlight, tall=12)
        self.browser.tap(row.left + 20, row.top + (below + 0.5) * (row.bottom - row.top))

    def tap_story(self) -> None:
        self.browser.tap(WIDTH / 2, HEIGHT / 3)

    def open_menu(self) -> None:
        self.browser.until("no message", lambda: self.browser.find(HIGHLIGHT).pixels == 0)
        self.browser.tap(WIDTH - 20, 15)

    def answer(self, letters: str) -> None:
        """Types on the keyboard that is on screen: three rows of ten letters, and a row that ends in Done."""
        keys = self.browser.find(KEY_BORDER)
        width, height = (keys.right - keys.left) / 10, (keys.bottom - keys.top) / 4
        for index in [*(ord(letter) - ord("a") for letter in letters), 39]:
            self.browser.tap(keys.left + (index % 10 + 0.5) * width, keys.top + (index // 10 + 0.5) * height)

    def leave_note(self, text: str) -> None:
        """The browser's own field asks for it, which on a phone brings up the keyboard."""
        # The prompt may open before the finger is lifted, and the driver then refuses to lift it.
        with contextlib.suppress(urllib.error.HTTPError):
            self.browser.touch(WIDTH - 65, 15)
        self.browser.until("the prompt", lambda: "friend" in self.prompt())
        self.browser.ask("/alert/text", {"text": text})
        self.browser.ask("/alert/accept", {})
        with contextlib.suppress(urllib.error.HTTPError):
            self.browser.command("Input.dispatchTouchEvent", type="touchEnd", touchPoints=[])
        self.browser.until("the note", lambda: text in self.stored("notes.json"))

    def prompt(self) -> str:
        try:
            return str(self.browser.ask("/alert/text"))
        except urllib.error.HTTPError:
            return ""


def play(tester: Tester, url: str, downloads: Path) -> Path:
    """Plays through the menu and the question, saves, restarts and continues. Returns the file of notes."""
    browser = tester.browser
    tester.open(url)
    assert browser.evaluate("[document.title, window.ran, document.images.length]") == [MARKED_TITLE, None, 0]
    tester.tap_row(0)
    tester.reach("Oda: The tide is out.")
    tester.tap_story()
    tester.reach("Oda: Crossing?")
    assert browser.evaluate("peak") == 0
    tester.tap_row(1)
    tester.reach("Oda: Thank you.")
    browser.until("the bell", lambda: browser.evaluate("peak") > 0.3)
    tester.tap_story()
    tester.reach("Who goes there?")
    tester.answer("pim")
    welcome = "Oda: Welcome, friend Pim."
    tester.reach(welcome)
    tester.leave_note("Schön")
    tester.open_menu()
    tester.tap_row(1)
    tester.tap_row(0)
    browser.until("the save", lambda: welcome in tester.stored("slot-1.json"))

    tester.open(url)
    assert browser.find(FRIEND).pixels == 0
    tester.tap_row(0)
    browser.until("the same line", lambda: browser.find(FRIEND).pixels > 20)
    tester.open_menu()
    tester.tap_row(4)
    browser.until("the download", lambda: list(downloads.glob("*.testplan")))
    [plan] = downloads.glob("*.testplan")
    assert f"line: `{welcome}`\n# ^ Note 1: Schön\n" in plan.read_text(encoding="utf-8")
    assert browser.evaluate("performance.getEntriesByType('resource').filter(it => /^http/.test(it.name))") == []
    browser.check_console()
    return plan


def play_new_novel(tester: Tester, page: Path) -> None:
    """The novel of `cueline new` shows its title, starts with music, and is silent again at the title."""
    browser = tester.browser

    def is_silent() -> bool:
        browser.evaluate("peak = 0")
        browser.run("setTimeout(arguments[0], 1000)")
        return bool(browser.evaluate("peak") == 0)

    browser.evaluate("localStorage.clear()")
    browser.ask("/url", {"url": page.as_uri()})
    browser.until("the novel's title", lambda: browser.find(NOVEL_HIGHLIGHT).pixels > 5000)
    tester.tap_row(0, NOVEL_HIGHLIGHT)
    tester.reach("The sun is nearly down, and the lighthouse is still dark.")
    browser.until("music", lambda: browser.evaluate("peak") > 0.02)
    tester.open_menu()
    tester.tap_row(5, NOVEL_HIGHLIGHT)
    browser.until("silence", is_silent)
    browser.check_console()


def main(cueline: str, *options: str) -> None:
    with tempfile.TemporaryDirectory() as name, browsing() as browser:
        scratch = Path(name)
        story, page, downloads = scratch / MARKUP, scratch / "site" / "index.html", scratch / "downloads"
        shutil.copytree(HERE / "story", story)
        script = story / "ferry.dlg"
        script.write_text("# ferry\n" + script.read_text())
        script.rename(story / f"{MARKUP}.dlg")
        manifest = story / "cueline.toml"
        manifest.write_text(manifest.read_text().replace("The Ferry", MARKED_TITLE))
        page.parent.mkdir()
        subprocess.run([cueline, "export", story, "--web", "--out", page, *options], check=True)

        browser.set_screen(WIDTH, HEIGHT, scale=1.5, is_phone=True)
        browser.command("Page.addScriptToEvaluateOnNewDocument", source=LISTEN)
        browser.command("Browser.setDownloadBehavior", behavior="allow", downloadPath=str(downloads))
        with serving(page.parent) as host:
            for url in [page.as_uri(), host]:
                plan = play(Tester(browser), url, downloads)
                subprocess.run([cueline, "test", story, "--plan", plan], check=True)
                plan.unlink()

        subprocess.run([cueline, "new", scratch / "novel", "--novel"], check=True)
        subprocess.run([cueline, "export", scratch / "novel", "--web", "--out", page, *options], check=True)
        play_new_novel(Tester(browser), page)


if __name__ == "__main__":
    main(*sys.argv[1:])
