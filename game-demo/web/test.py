#!/usr/bin/env python3
"""Plays the built site through a menu in headless Chromium, and judges by its pixels alone.

test.py SITE [PICTURE]. It needs `chromium` and `chromedriver` on PATH.
"""

import base64
import contextlib
import functools
import http.server
import json
import os
import shutil
import socket
import subprocess
import sys
import threading
import time
import urllib.request

# From dialogue-data/themes/harbour.toml, and the colour that markup calls gold.
BOX, HIGHLIGHT, GOLD = 0x10172B, 0x34457D, 0xFFD25A
SPACE, ENTER, DOWN, UP = " ", "\ue007", "\ue015", "\ue013"
PATIENCE = 180

# The rows of a screenshot's lower part in which each pixel of a colour is.
FIND = """
const [png, rgb, done] = arguments, image = new Image();
image.onload = () => {
    const { width, height } = image, page = new OffscreenCanvas(width, height).getContext("2d");
    page.drawImage(image, 0, 0);
    const { data } = page.getImageData(0, 0, width, height), rows = [];
    for (let at = Math.floor(height * 0.4) * width * 4; at < data.length; at += 4)
        if ((data[at] << 16 | data[at + 1] << 8 | data[at + 2]) == rgb) rows.push(Math.floor(at / 4 / width));
    done([rows.length, rows[0] ?? 0]);
};
image.src = "data:image/png;base64," + png;
"""
FRAMES = "let left = 8; const next = () => left-- ? requestAnimationFrame(next) : arguments[0](); next();"
IMPORTS = """
WebAssembly.compileStreaming(fetch("game-demo.wasm")).then(module => arguments[0](
    WebAssembly.Module.imports(module).filter(it => it.module != "env" && !/^__wbindgen_(describe|externref)/.test(it.name)).map(it => it.name)));
"""


class Browser:
    def __init__(self, port):
        self.address = f"http://127.0.0.1:{port}/session"
        flags = """headless no-first-run disable-quic disable-background-networking disable-sync
            disable-component-update use-angle=swiftshader enable-unsafe-swiftshader""".split()
        flags += ["no-sandbox"] if hasattr(os, "geteuid") and os.geteuid() == 0 else []
        options = {"binary": shutil.which("chromium"), "args": [f"--{flag}" for flag in flags]}
        wanted = {"goog:chromeOptions": options, "goog:loggingPrefs": {"browser": "ALL"}}
        wanted["timeouts"] = {"script": PATIENCE * 1000}
        self.address += "/" + self.ask("", {"capabilities": {"alwaysMatch": wanted}})["sessionId"]

    def ask(self, path, body=None, method=None):
        data = None if body is None else json.dumps(body).encode()
        request = urllib.request.Request(self.address + path, data, method=method)
        with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request) as answer:
            return json.load(answer)["value"]

    def run(self, script, *arguments):
        return self.ask("/execute/async", {"script": script, "args": arguments})

    def press(self, key):
        strokes = [{"type": kind, "value": key} for kind in ("keyDown", "keyUp")]
        self.ask("/actions", {"actions": [{"type": "key", "id": "keys", "actions": strokes}]})
        self.run(FRAMES)

    def find(self, rgb):
        """How many pixels have this colour, and the row of the first."""
        return self.run(FIND, self.ask("/screenshot"), rgb)

    def check_console(self):
        log = self.ask("/se/log", {"type": "browser"})
        faults = [it["message"] for it in log if it["level"] == "SEVERE" or "Missed function" in it["message"]]
        assert not faults, "\n".join(faults)

    def until(self, what, holds, meanwhile=lambda: None):
        deadline = time.monotonic() + PATIENCE
        while not holds():
            self.check_console()
            assert time.monotonic() < deadline, f"never saw {what}"
            meanwhile()
        print("saw", what)


def play(browser, url, picture):
    size = {"width": 960, "height": 540, "deviceScaleFactor": 1, "mobile": False}
    browser.ask("/goog/cdp/execute", {"cmd": "Emulation.setDeviceMetricsOverride", "params": size})
    browser.ask("/url", {"url": url})
    assert browser.run(IMPORTS) == [], "the wasm has imports that the loader cannot supply"
    has_menu = lambda: browser.find(HIGHLIGHT)[0] > 5000
    browser.until("the opening's box", lambda: browser.find(BOX)[0] > 30000)
    browser.until("Maren's menu", has_menu, lambda: browser.press(SPACE))
    assert browser.find(GOLD)[0] == 0

    first = browser.find(HIGHLIGHT)[1]
    browser.press(DOWN)
    browser.until("the selection move down", lambda: browser.find(HIGHLIGHT)[1] > first + 10)
    if picture:
        with open(picture, "wb") as file:
            file.write(base64.b64decode(browser.ask("/screenshot")))
    browser.press(UP)
    browser.until("the selection move up", lambda: browser.find(HIGHLIGHT)[1] == first)
    browser.press(ENTER)
    browser.until("her answer, with its words in gold", lambda: not has_menu() and browser.find(GOLD)[0] > 20)
    browser.check_console()


class Files(http.server.SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


def main(site, picture=None):
    server = http.server.ThreadingHTTPServer(("127.0.0.1", 0), functools.partial(Files, directory=site))
    threading.Thread(target=server.serve_forever, daemon=True).start()
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    with contextlib.ExitStack() as cleanup:
        driver = subprocess.Popen(["chromedriver", f"--port={port}"], stdout=subprocess.PIPE, text=True)
        cleanup.callback(driver.terminate)
        assert any("started successfully" in line for line in driver.stdout), "chromedriver did not start"
        browser = Browser(port)
        cleanup.callback(browser.ask, "", method="DELETE")
        play(browser, f"http://127.0.0.1:{server.server_port}/", picture)


if __name__ == "__main__":
    main(*sys.argv[1:])
