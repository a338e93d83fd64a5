#!/usr/bin/env python3
"""Records docs/pictures/live-edit.gif: the real demo above, and real edits in Vim below, in real time.

It edits two files of this checkout and puts them back. It needs Pillow, Xvfb, xterm, vim, xdotool
and gifsicle.
"""

import os
import subprocess
import tempfile
import threading
import time
from contextlib import ExitStack
from pathlib import Path

from PIL import Image, ImageChops, ImageFilter, ImageGrab

ROOT = Path(__file__).resolve().parents[1]
SCRIPT, FLAME = "dialogue-data/scripts/maren.dlg", "game-demo/plugin/src/flame.rs"
SCREEN, SIZE = (960, 690), (800, 575)
FRAMES_A_SECOND = 8
VIM = "syntax on | colorscheme habamax | set number nowrap noswapfile laststatus=2 shortmess+=FW sidescrolloff=30 scrolloff=2 cursorline"


def launch(stack, command, **options):
    process = subprocess.Popen(command, cwd=ROOT, text=True, **options)
    stack.callback(process.wait)
    stack.callback(process.terminate)
    return process


def wait_for(game, *wanted):
    left = set(wanted)
    for line in game.stdout:
        left -= {start for start in left if line.startswith(start)}
        if not left:
            return
    raise SystemExit(f"the demo ended before {left}")


def keys(text, delay=55):
    subprocess.run(["xdotool", "type", "--delay", str(delay), text], check=True)


def edit(words):
    """Types, leaves insert mode and saves."""
    keys(words)
    subprocess.run(["xdotool", "key", "Escape"], check=True)
    time.sleep(0.3)
    keys(":w\r")


def perform(game):
    time.sleep(1.2)
    keys("/six boats\rcw", 8)
    edit("[b][flicker]seventeen[/flicker][/b]")
    wait_for(game, "changed")
    time.sleep(2)

    keys("/-> ask\rwcw", 8)
    edit("aks")
    time.sleep(2.5)
    keys("u:w\r")
    time.sleep(1)

    keys(f":e {FLAME}\r/255, 90\r", 8)
    time.sleep(1)
    keys("ct,")
    keys("40")
    subprocess.run(["xdotool", "key", "Escape"], check=True)
    keys("/50,\rcw", 8)
    edit("255")
    wait_for(game, "plugin loaded")
    time.sleep(2.5)


def film(act):
    """Each frame, with the time when it was taken."""
    frames, actor = [], threading.Thread(target=act)
    actor.start()
    while actor.is_alive():
        began = time.monotonic()
        frames.append((began, ImageGrab.grab(xdisplay=os.environ["DISPLAY"])))
        time.sleep(max(0, began + 1 / FRAMES_A_SECOND - time.monotonic()))
    return frames


def write_gif(frames, file):
    pictures = [picture.resize(SIZE, Image.LANCZOS) for _, picture in frames]
    # What hardly changes, such as fog, is held still. That is most of the file's size.
    for index in range(1, len(pictures)):
        change = ImageChops.difference(pictures[index - 1], pictures[index]).convert("L")
        moved = change.point(lambda level: 255 * (level > 20)).filter(ImageFilter.MaxFilter(5))
        pictures[index] = Image.composite(pictures[index], pictures[index - 1], moved)
    samples = pictures[:: len(pictures) // 6] + pictures[-1:]
    strip = Image.new("RGB", (SIZE[0], SIZE[1] * len(samples)))
    for index, picture in enumerate(samples):
        strip.paste(picture, (0, SIZE[1] * index))
    palette = strip.quantize(255, Image.MAXCOVERAGE, kmeans=2)
    first, *rest = (picture.quantize(palette=palette, dither=Image.NONE) for picture in pictures)
    times = [round(1000 * (later[0] - now[0])) for now, later in zip(frames, frames[1:])]
    first.save(file, save_all=True, append_images=rest, duration=times + [1000], loop=0)
    subprocess.run(["gifsicle", "--batch", "-O3", "--lossy=20", file], check=True)


with ExitStack() as stack:
    for name in (SCRIPT, FLAME):
        stack.callback((ROOT / name).write_bytes, (ROOT / name).read_bytes())
    server = ["Xvfb", "-displayfd", "1", "-screen", "0", "%dx%dx24" % SCREEN]
    os.environ["DISPLAY"] = ":" + launch(stack, server, stdout=subprocess.PIPE).stdout.readline().strip()
    os.environ["TMPDIR"] = stack.enter_context(tempfile.TemporaryDirectory())
    game = launch(stack, ["cargo", "live", "--trace", "--start", "maren"], stdout=subprocess.PIPE)
    wait_for(game, "revealed", "plugin loaded")
    terminal = ["xterm", "-geometry", "106x8+0+540", "-fa", "DejaVu Sans Mono", "-fs", "11", "-xrm", "Xft.dpi: 96"]
    launch(stack, [*terminal, "-b", "3", "-bw", "0", "-bg", "#1c1c1c", "-tn", "xterm-256color", "-e", "vim", "--clean", "+7", "-c", VIM, SCRIPT])
    subprocess.run(["xdotool", "mousemove", "900", "660", "sleep", "3"], check=True)
    frames = film(lambda: perform(game))
write_gif(frames, ROOT / "docs/pictures/live-edit.gif")
