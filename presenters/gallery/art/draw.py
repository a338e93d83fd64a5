#!/usr/bin/env python3
"""Draws the gallery's portraits, frames, sprites and bitmap font. Needs Pillow."""

import math
from pathlib import Path

from PIL import Image, ImageChops, ImageDraw, ImageFilter

HERE = Path(__file__).resolve().parent
INK = "#2a1c2b"
FINE = 4  # Smooth pictures are drawn this many times too large, then shrunk.


def save(picture, path):
    target = HERE.parent / path
    target.parent.mkdir(parents=True, exist_ok=True)
    picture.save(target, optimize=True)


class Sheet:
    """Shapes in a space of `extent` units, each filled, shaded on its right and outlined."""

    def __init__(self, extent, zoom, line):
        self.zoom, self.line = zoom, line
        self.picture = Image.new("RGBA", [round(side * zoom) for side in extent], INK + "00")

    def points(self, points):
        return [(x * self.zoom, y * self.zoom) for x, y in points]

    def shape(self, points, fill, shade=None, outlined=True):
        mask = Image.new("L", self.picture.size)
        ImageDraw.Draw(mask).polygon(self.points(points), fill=255)
        self.picture.paste(fill, mask=mask)
        if shade:
            lit = Image.new("L", mask.size)
            lit.paste(mask, (round(-5 * self.zoom), round(-2.5 * self.zoom)))
            self.picture.paste(shade, mask=ImageChops.subtract(mask, lit))
        if outlined and self.line:
            self.stroke(points + points[:1])

    def stroke(self, points, color=INK, width=None):
        pen, thick = ImageDraw.Draw(self.picture), (width or self.line) * self.zoom
        points = self.points(points)
        pen.line(points, fill=color, width=max(1, round(thick)))
        for x, y in points if thick > 2 else []:
            pen.ellipse([x - thick / 2, y - thick / 2, x + thick / 2 - 1, y + thick / 2 - 1], fill=color)

    def shrunk(self):
        size = [side // FINE for side in self.picture.size]
        return self.picture.convert("RGBa").resize(size, Image.LANCZOS).convert("RGBA")


def oval(x, y, across, down, start=0, end=360):
    turns = (math.radians(start + (end - start) * step / 48) for step in range(49))
    return [(x + across * math.cos(turn), y + down * math.sin(turn)) for turn in turns]


def smooth(*points, closed=True):
    """Rounds a polygon or a path by cutting its corners."""
    points = list(points)
    for _ in range(4):
        pairs = zip(points, points[1:] + (points[:1] if closed else []))
        cut = [(a[0] + (b[0] - a[0]) * t, a[1] + (b[1] - a[1]) * t) for a, b in pairs for t in (0.25, 0.75)]
        points = cut if closed else [points[0], *cut, points[-1]]
    return points


def face(sheet, mood, brow):
    if mood is None:
        return
    for side in (-1, 1):
        x = 49 + side * 9.5
        sheet.shape(oval(x + side * 3.5, 61, 4, 2.4), "#e98b7c", outlined=False)
        if mood == "glad":
            sheet.stroke(oval(x, 55.5, 3.4, 3.2, 190, 350), width=1.7)
        else:
            sheet.shape(oval(x, 54, 2.5, 3.5), INK, outlined=False)
            sheet.shape(oval(x - 0.7, 52.7, 0.9, 1.0), "#ffffff", outlined=False)
        inner, outer = {"glad": (45.2, 46.5), "cross": (49.8, 45.5)}.get(mood, (46.8, 47.2))
        sheet.stroke([(x - side * 3.8, inner), (x + side * 4, outer)], brow, 1.9)
    sheet.stroke(oval(49, 58.5, 2, 1.8, 20, 160), "#a8604c", 1.2)
    if mood == "glad":
        sheet.shape(oval(49, 64, 6, 5.6, 0, 180), "#8c2f3c")
        sheet.shape(oval(49, 64.6, 4.8, 1.7, 0, 180), "#ffffff", outlined=False)
    else:
        sheet.stroke(oval(49, 68, 4, 2.2, 200, 340) if mood == "cross" else oval(49, 64.5, 4.4, 2.2, 25, 155), width=1.5)


def head(sheet, skin, shade):
    sheet.shape(smooth((42, 64), (56, 64), (57, 86), (41, 86)), shade)
    for x in (27.5, 70.5):
        sheet.shape(oval(x, 56, 3.8, 5), skin)
    sheet.shape(smooth((27, 28), (71, 28), (72, 62), (60, 76), (38, 76), (26, 62)), skin, shade)


def oda(sheet, mood):
    """The ferrywoman: a yellow rain hat, a grey plait and a green coat."""
    sheet.shape(smooth((22, 32), (76, 32), (78, 72), (20, 72)), "#c9c6d2", "#a19db3")
    sheet.shape(smooth((8, 130), (10, 84), (38, 77), (60, 77), (88, 84), (90, 130)), "#2f7f78", "#22605f")
    head(sheet, "#f2c29b", "#dda17f")
    sheet.shape([(38, 77), (49, 88), (40, 95), (30, 82)], "#58a99a")
    sheet.shape([(60, 77), (49, 88), (58, 95), (68, 82)], "#58a99a")
    sheet.shape(oval(49, 96, 1.8, 1.8), "#f3c14b")
    for step in range(4):
        sheet.shape(oval(25 - step * 0.8, 70 + step * 6.5, 5.2 - step * 0.5, 4.8), "#c9c6d2")
    face(sheet, mood, "#77728c")
    sheet.shape(smooth((27, 38), (27, 10), (49, 6), (71, 10), (71, 38)), "#f6c644", "#dd9f2c")
    sheet.shape(smooth((8, 50), (22, 28), (49, 24), (76, 28), (90, 50), (72, 42), (49, 37), (26, 42)), "#fbd65f", "#e5ac35")


def pim(sheet, mood):
    """The deck boy: wild hair, a red scarf and a blue jersey."""
    sheet.shape(smooth((14, 130), (15, 87), (38, 79), (60, 79), (83, 87), (84, 130)), "#4a69b8", "#37509a")
    head(sheet, "#c98f68", "#ad7252")
    sheet.shape(smooth((56, 80), (70, 80), (75, 108), (60, 108)), "#c93f45", "#a42f3d")
    sheet.shape(smooth((28, 73), (49, 80), (70, 73), (72, 87), (49, 93), (26, 87)), "#e5544f", "#c23c42")
    hair = [(26, 53), (20, 38), (14, 35), (22, 28), (19, 19), (31, 19), (35, 9), (45, 15), (56, 7), (60, 16),
            (74, 14), (73, 24), (84, 29), (77, 37), (72, 53), (68, 39), (61, 42), (57, 34), (48, 42), (44, 34),
            (35, 42), (31, 38)]
    sheet.shape(hair, "#5a3526", "#42261e")
    face(sheet, mood, "#42261e")


def blocky(draw, mood):
    """The same portrait in 40 pixels, with an outline and a face that are set pixel by pixel."""
    sheet = Sheet((100, 100), 0.4, 0)
    draw(sheet, None)
    shadow = Image.new("RGBA", sheet.picture.size, INK)
    alpha = sheet.picture.getchannel("A")
    shadow.putalpha(alpha.filter(ImageFilter.Kernel((3, 3), [0, 1, 0, 1, 1, 1, 0, 1, 0], 1)))
    picture = Image.alpha_composite(shadow, sheet.picture)
    rows = {
        "plain": ["            ", " ###    ### ", "            ", "  o#    o#  ", "  ##    ##  ", "rr        rr", "            ", "    #  #    ", "     ##     "],
        "glad": [" ###    ### ", "            ", "            ", "  ##    ##  ", " #  #  #  # ", "rr        rr", "   ######   ", "   #oooo#   ", "    ####    "],
        "cross": [" ##      ## ", "   ##  ##   ", "            ", "  ##    ##  ", "  ##    ##  ", "rr        rr", "            ", "     ##     ", "    #  #    "],
    }[mood]
    colors = {"#": (42, 28, 43, 255), "o": (255, 255, 255, 255), "r": (233, 139, 124, 255)}
    for y, row in enumerate(rows):
        for x, mark in enumerate(row):
            if mark in colors:
                picture.putpixel((14 + x, 18 + y), colors[mark])
    return picture


def portraits():
    for draw in (oda, pim):
        for mood in ("plain", "glad", "cross"):
            name = draw.__name__ + ("" if mood == "plain" else f"_{mood}")
            sheet = Sheet((100, 100), 3.84 * FINE, 1.3)
            draw(sheet, mood)
            save(sheet.shrunk().quantize(128, Image.FASTOCTREE, dither=Image.NONE), f"portraits/{name}.png")
            save(blocky(draw, mood), f"themes/pixel/portraits/{name}.png")


def sprites():
    sheet = Sheet((32, 32), 2 * FINE, 1.6)
    sheet.shape(oval(16, 16, 14, 14), "#fbd65f", "#e5ac35")
    sheet.stroke(oval(16, 16, 8.5, 8.5), "#b97c1e")
    sheet.stroke([(16, 12), (16, 20)], "#b97c1e", 2.4)
    save(sheet.shrunk(), "sprites/coin.png")
    save(grid(["  ####  ", " #yyyy# ", "#ywyyoo#", "#ywyoyo#", "#yyyoyo#", "#yyyyoo#", " #oooo# ", "  ####  "]), "themes/pixel/sprites/coin.png")


def grid(rows):
    colors = {"#": INK, "y": "#fbd65f", "o": "#dd9f2c", "w": "#f4f0e0", "g": "#8f96c4", "b": "#22306e", "d": "#182252"}
    picture = Image.new("RGBA", (len(rows[0]), len(rows)))
    for y, row in enumerate(rows):
        for x, mark in enumerate(row):
            if mark in colors:
                picture.paste(colors[mark], (x, y, x + 1, y + 1))
    return picture


def pixel_frame():
    corner = ["  ####", " #wwww", "#wwggg", "#wg###", "#wg#dd", "#wg#db"]
    rows = [row + row[-1] * 2 + row[::-1] for row in corner]
    save(grid(rows + rows[-1:] * 2 + rows[::-1]), "themes/pixel/box.png")


def novel_frame():
    sheet, gold = Sheet((96, 96), 2 * FINE, 0), "#d9b779"
    notched = lambda edge, notch: [(x, y) for sx, sy, turn in ((0, 0, 90), (1, 0, 180), (1, 1, 270), (0, 1, 360))
                                   for x, y in oval(abs(96 * sx - edge), abs(96 * sy - edge), notch, notch, turn, turn - 90)]
    sheet.shape(notched(1, 9), "#1d1226e0")
    for edge, notch, width, color in ((1, 9, 1.4, gold), (5, 11, 0.6, "#8a7052")):
        sheet.stroke(notched(edge, notch) + notched(edge, notch)[:1], color, width)
    for x in (4, 92):
        for y in (4, 92):
            sheet.shape([(x - 3.4, y), (x, y - 3.4), (x + 3.4, y), (x, y + 3.4)], gold)
    save(sheet.shrunk(), "themes/novel/box.png")


def comic_frames():
    sheet = Sheet((64, 64), 2 * FINE, 3)
    sheet.shape([(8, 8), (63, 8), (63, 63), (8, 63)], INK, outlined=False)
    sheet.shape([(2, 2), (56, 2), (56, 56), (2, 56)], "#fff3b8")
    save(sheet.shrunk(), "themes/comic/caption.png")

    sheet, spikes = Sheet((320, 96), 2 * FINE, 3), []
    corners = [(14, 14), (306, 14), (306, 82), (14, 82), (14, 14)]
    for (ax, ay), (bx, by), count in zip(corners, corners[1:], (26, 6, 26, 6)):
        length = math.hypot(bx - ax, by - ay)
        for step in range(count):
            reach = -3 if step % 2 else (10 if step % 4 else 6)
            x, y = ax + (bx - ax) * step / count, ay + (by - ay) * step / count
            spikes.append((x + reach * (by - ay) / length, y - reach * (bx - ax) / length) if step else
                          (x + math.copysign(10, x - 160), y + math.copysign(10, y - 48)))
    sheet.shape(spikes, "#ffd23e")
    save(sheet.shrunk(), "themes/comic/shout.png")


def eel(sheet: Sheet) -> None:
    sheet.shape([(0, 0), (160, 0), (160, 90), (0, 90)], "#bfe0ea", outlined=False)
    sheet.shape(oval(132, 20, 10, 10), "#fff3b8", outlined=False)
    sheet.shape([(0, 58), (160, 58), (160, 90), (0, 90)], "#4f93b8", outlined=False)
    sheet.shape(oval(116, 74, 20, 20, 180, 360) + oval(116, 74, 9, 9, 360, 180), "#5f9460", "#47764e")
    neck = smooth((62, 76), (66, 60), (62, 51), (36, 54), (32, 42), (46, 29), (76, 27), (84, 50), (80, 76), closed=False)
    sheet.shape(neck, "#5f9460", "#47764e")
    sheet.shape(oval(57, 39, 4.2, 4.2), "#ffffff")
    sheet.shape(oval(56, 39, 1.8, 1.8), INK, outlined=False)
    sheet.stroke(smooth((37, 46), (48, 48), (57, 46), closed=False))
    sheet.shape(oval(64, 28, 14, 17, 180, 360), "#e0574a", "#b83f3e")
    sheet.shape(oval(63, 28, 22, 3.5), "#ff8a7a")
    waves = [(x, 73 + 2 * math.sin(x / 5)) for x in range(0, 162, 2)]
    sheet.shape([*waves, (160, 90), (0, 90)], "#3a79a3", outlined=False)


def chat_picture() -> None:
    sheet = Sheet((160, 90), 2.5 * FINE, 1.4)
    eel(sheet)
    save(sheet.shrunk(), "pictures/eel.png")
    sheet = Sheet((160, 90), 0.4, 0)
    eel(sheet)
    save(sheet.picture, "themes/pixel/pictures/eel.png")


def bitmap_font():
    """Turns letters.txt into a BMFont. Each row of letters there is ten pixels high, eight above the baseline."""
    page, entries = Image.new("RGBA", (128, 96), "#ffffff00"), ["char id=32 x=0 y=0 width=0 height=0 xoffset=0 yoffset=0 xadvance=4 page=0"]
    left, top = 1, 1
    for block in (HERE / "letters.txt").read_text().strip("\n").split("\n\n"):
        names, *rows = block.split("\n")
        for name, cells in zip(names.split(), zip(*(row.split() for row in rows))):
            width = len(cells[0])
            if left + width >= page.width:
                left, top = 1, top + 12
            for y, cell in enumerate(cells):
                for x in (x for x, mark in enumerate(cell) if mark == "#"):
                    page.putpixel((left + x, top + y), (255, 255, 255, 255))
            entries += [f"char id={ord(letter)} x={left} y={top} width={width} height=10 xoffset=0 yoffset=0 xadvance={width + 1} page=0" for letter in name]
            left += width + 2
    save(page, "themes/pixel/font.png")
    header = ['info face="Cueline Pixel" size=10', "common lineHeight=10 base=8 scaleW=128 scaleH=96 pages=1", 'page id=0 file="font.png"', f"chars count={len(entries)}"]
    (HERE.parent / "themes/pixel/font.fnt").write_text("\n".join(header + entries) + "\n")


for part in (portraits, sprites, pixel_frame, novel_frame, comic_frames, chat_picture, bitmap_font):
    part()
