#!/usr/bin/env python3
"""Draws the pixel game's market and its people. Needs Pillow."""

import random
from pathlib import Path

from PIL import Image, ImageDraw

HERE = Path(__file__).resolve().parent
INK = "#2b2137"
PERSON = [
    "..oooooo..",
    ".ohhhhhho.",
    ".ohhhhhho.",
    ".ohssssho.",
    ".ososssoo.",
    ".osssssso.",
    "..occcco..",
    ".occcccco.",
    "osccccccso",
    ".occcccco.",
    ".oddddddo.",
    "..odoodo..",
    "..oo..oo..",
]
STRIDE = ["..ododdo..", "...oooo..."]
# Hair, skin, coat and trousers. The player is first, the merchant second, and the dummy last.
PEOPLE = [
    ("#f4d35e", "#f6c9a0", "#d63c45", "#5a2a3c"),
    ("#e8e4d8", "#c68a5e", "#7a4fb5", "#3d2a5c"),
    ("#5a3a24", "#f6c9a0", "#3f7fd1", "#2c3a66"),
    ("#2f2a36", "#9c6242", "#f0a23c", "#6b4226"),
    ("#c4552d", "#f6c9a0", "#2f9e8f", "#244c52"),
    ("#8a8798", "#e0aa7e", "#e9e2cf", "#6b5a4a"),
    ("#3a2a20", "#7a4a32", "#e07aa8", "#5c2f4f"),
    ("#d9b45a", "#d9b45a", "#b98a3c", "#6b4226"),
]


def people() -> Image.Image:
    sheet = Image.new("RGBA", (10 * len(PEOPLE), 26))
    for column, colours in enumerate(PEOPLE):
        palette = dict(zip("hscdo", (*colours, INK)))
        for step, rows in enumerate([PERSON, PERSON[:-2] + STRIDE]):
            for y, row in enumerate(rows):
                for x, letter in enumerate(row):
                    if letter in palette:
                        at = (column * 10 + x, step * 13 + y)
                        ImageDraw.Draw(sheet).point(at, palette[letter])
    return sheet


def tree(pen: ImageDraw.ImageDraw, x: int, y: int) -> None:
    pen.ellipse((x - 11, y - 4, x + 11, y + 3), "#47803f")
    pen.rectangle((x - 2, y - 10, x + 2, y), "#6b4226", INK)
    pen.ellipse((x - 13, y - 31, x + 13, y - 7), "#b5482f", INK)
    pen.ellipse((x - 11, y - 30, x + 9, y - 12), "#dd7433")
    pen.ellipse((x - 8, y - 28, x + 1, y - 21), "#f2a541")


def stall(pen: ImageDraw.ImageDraw, x: int, y: int, colour: str) -> None:
    pen.rectangle((x - 20, y - 1, x + 22, y + 2), "#b39766")
    for post in (x - 18, x + 16):
        pen.rectangle((post, y - 22, post + 2, y), "#6b4226")
    pen.rectangle((x - 19, y - 8, x + 19, y), "#9a6534", INK)
    for ware in range(x - 15, x + 14, 5):
        pen.rectangle((ware, y - 11, ware + 2, y - 9), random.choice(["#d63c45", "#f4d35e", "#9bd15a"]))
    for index, left in enumerate(range(x - 21, x + 21, 6)):
        pen.rectangle((left, y - 30, left + 5, y - 20), "#f4f0e0" if index % 2 else colour)
    pen.rectangle((x - 22, y - 31, x + 21, y - 19), None, INK)


def market() -> Image.Image:
    picture = Image.new("RGB", (480, 288), "#5c9e4a")
    pen = ImageDraw.Draw(picture)

    def anywhere() -> tuple[int, int]:
        return random.randrange(480), random.randrange(288)

    for x, y in (anywhere() for _ in range(900)):
        pen.line((x, y, x, y + 1), random.choice(["#4f8f42", "#6fb256"]))
    for x, y in (anywhere() for _ in range(90)):
        pen.point([(x - 1, y), (x + 1, y), (x, y - 1)], random.choice(["#f4f0e0", "#f4d35e"]))
    for colour, edge in (("#b39766", 0), ("#d2b783", 2)):
        pen.rectangle((0, 140 + edge, 480, 166 - edge), colour)
        pen.rectangle((228 + edge, 140 + edge, 252 - edge, 288), colour)
        pen.rounded_rectangle((130 + edge, 98 + edge, 350 - edge, 196 - edge), 26, colour)
    for x, y in (anywhere() for _ in range(900)):
        if picture.getpixel((x, y)) == (0xD2, 0xB7, 0x83):
            pen.line((x, y, x + 2, y), "#c2a673")
    pen.ellipse((352, 200, 430, 242), "#3f8fc4", "#d2b783", 2)
    for x, y in ((368, 214), (396, 210), (384, 228), (408, 224)):
        pen.line((x, y, x + 5, y), "#a5dcf0")
    for x, colour in ((170, "#3f7fd1"), (240, "#d63c45"), (310, "#2f9e8f")):
        stall(pen, x, 118, colour)
    trees = [(x + random.randrange(12), 30 + random.randrange(52)) for x in range(4, 480, 27)]
    trees += [(100, 128), (384, 126), (40, 120), (440, 116), (104, 226), (36, 240), (170, 262), (300, 256)]
    for x, y in sorted(trees, key=lambda at: at[1]):
        tree(pen, x, y)
    return picture


if __name__ == "__main__":
    random.seed(7)
    market().save(HERE / "market.png", optimize=True)
    people().save(HERE / "people.png", optimize=True)
