"""Drives headless Chromium for the tests of web builds. It needs `chromium` and `chromedriver` on PATH."""

import base64
import contextlib
import functools
import http.server
import json
import os
import shutil
import socket
import subprocess
import threading
import time
import urllib.request
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

# How many seconds a test waits before it gives up. It is no measure of speed.
PATIENCE = 180

FIND = """
const [png, rgb, from, tall, done] = arguments, image = new Image();
image.onload = () => {
    const { width, height } = image, page = new OffscreenCanvas(width, height).getContext("2d");
    page.drawImage(image, 0, 0);
    const { data } = page.getImageData(0, 0, width, height);
    const has = at => (data[4 * at] << 16 | data[4 * at + 1] << 8 | data[4 * at + 2]) == rgb;
    let count = 0, left = width, top = height, right = 0, bottom = 0;
    for (let at = Math.floor(height * from) * width; at < width * height; at++) {
        if (!has(at) || !(has(at - tall * width) || has(at + tall * width))) continue;
        const x = at % width, y = Math.floor(at / width);
        [left, top, right, bottom] = [Math.min(left, x), Math.min(top, y), Math.max(right, x + 1), y + 1];
        count++;
    }
    done([count, ...[left, top, right, bottom].map(it => it / devicePixelRatio)]);
};
image.src = "data:image/png;base64," + png;
"""
FRAMES = "let left = 8; const next = () => left-- ? requestAnimationFrame(next) : arguments[0](); next();"


class Patch(NamedTuple):
    """How many pixels have a colour, and the edges of a box around them, in CSS pixels."""

    pixels: int
    left: float
    top: float
    right: float
    bottom: float


class Browser:
    def __init__(self, port: int) -> None:
        self.address = f"http://127.0.0.1:{port}/session"
        flags = [
            "headless",
            "no-first-run",
            "disable-quic",
            "disable-background-networking",
            "disable-sync",
            "disable-component-update",
            "use-angle=swiftshader",
            "enable-unsafe-swiftshader",
        ]
        flags += ["no-sandbox"] if hasattr(os, "geteuid") and os.geteuid() == 0 else []
        wanted = {
            "goog:chromeOptions": {"binary": shutil.which("chromium"), "args": [f"--{it}" for it in flags]},
            "goog:loggingPrefs": {"browser": "ALL"},
            "timeouts": {"script": PATIENCE * 1000},
            "unhandledPromptBehavior": "ignore",
        }
        self.address += "/" + self.ask("", {"capabilities": {"alwaysMatch": wanted}})["sessionId"]

    def ask(self, path: str, body: object = None, method: str | None = None) -> Any:
        data = None if body is None else json.dumps(body).encode()
        request = urllib.request.Request(self.address + path, data, method=method)
        with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request) as answer:
            return json.load(answer)["value"]

    def command(self, name: str, **parameters: object) -> Any:
        """Sends a command of the DevTools protocol."""
        return self.ask("/goog/cdp/execute", {"cmd": name, "params": parameters})

    def run(self, script: str, *arguments: object) -> Any:
        return self.ask("/execute/async", {"script": script, "args": arguments})

    def evaluate(self, expression: str) -> Any:
        return self.ask("/execute/sync", {"script": f"return {expression}", "args": []})

    def set_screen(self, width: int, height: int, scale: float = 1, is_phone: bool = False) -> None:
        size = {"width": width, "height": height, "deviceScaleFactor": scale, "mobile": is_phone}
        self.command("Emulation.setDeviceMetricsOverride", **size)
        self.command("Emulation.setTouchEmulationEnabled", enabled=is_phone)

    def press(self, key: str) -> None:
        strokes = [{"type": kind, "value": key} for kind in ("keyDown", "keyUp")]
        self.ask("/actions", {"actions": [{"type": "key", "id": "keys", "actions": strokes}]})
        self.run(FRAMES)

    def touch(self, x: float, y: float) -> None:
        self.command("Input.dispatchTouchEvent", type="touchStart", touchPoints=[{"x": x, "y": y}])
        self.command("Input.dispatchTouchEvent", type="touchEnd", touchPoints=[])

    def tap(self, x: float, y: float) -> None:
        """Touches the screen, and waits until the page has shown what that does."""
        self.touch(x, y)
        self.run(FRAMES)

    def find(self, rgb: int, below: float = 0, tall: int = 0) -> Patch:
        """Where a colour is, below a share of the screen's height, and in patches of more than `tall` pixels."""
        return Patch(*self.run(FIND, self.ask("/screenshot"), rgb, below, tall))

    def photograph(self, file: Path) -> None:
        file.write_bytes(base64.b64decode(self.ask("/screenshot")))

    def check_console(self) -> None:
        log = self.ask("/se/log", {"type": "browser"})
        faults = [it["message"] for it in log if it["level"] == "SEVERE" or "Missed function" in it["message"]]
        assert not faults, "\n".join(faults)

    def until(self, what: str, holds: Callable[[], object], meanwhile: Callable[[], object] | None = None) -> None:
        deadline = time.monotonic() + PATIENCE
        while not holds():
            self.check_console()
            assert time.monotonic() < deadline, f"never saw {what}"
            meanwhile() if meanwhile else time.sleep(0.2)
        print("saw", what, flush=True)


@contextlib.contextmanager
def browsing() -> Iterator[Browser]:
    """A browser with a new profile."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    with contextlib.ExitStack() as cleanup:
        driver = subprocess.Popen(["chromedriver", f"--port={port}"], stdout=subprocess.PIPE, text=True)
        cleanup.callback(driver.terminate)
        assert any("started successfully" in line for line in driver.stdout or []), "chromedriver did not start"
        browser = Browser(port)
        cleanup.callback(browser.ask, "", method="DELETE")
        yield browser


class Files(http.server.SimpleHTTPRequestHandler):
    def log_message(self, format: str, *arguments: object) -> None:
        pass


@contextlib.contextmanager
def serving(folder: Path) -> Iterator[str]:
    """The address of a static host with the files of a folder."""
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), functools.partial(Files, directory=folder)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/"
        finally:
            server.shutdown()
