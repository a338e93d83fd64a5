#!/usr/bin/env python3
"""Draws the backdrops and figures of `cueline new --novel`.

Needs rsvg-convert, pngquant and ImageMagick's convert.
"""

import math
import random
import subprocess
from dataclasses import dataclass
from pathlib import Path

NOVEL = Path(__file__).resolve().parents[3] / "runtime/src/tools/scaffold/novel"
INK = "#2b2038"
BLURS = "".join(
    f'<filter id="blur{size}" filterUnits="userSpaceOnUse" x="-200" y="-200" width="1700" '
    f'height="1200"><feGaussianBlur stdDeviation="{size}"/></filter>'
    for size in (1, 3, 8, 24)
)


def save(name: str, size: tuple[int, int], parts: list[str]) -> None:
    svg = (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{size[0]}" height="{size[1]}" '
        f'stroke-linecap="round" stroke-linejoin="round">{BLURS}{"".join(parts)}</svg>'
    )
    png = subprocess.check_output(["rsvg-convert"], input=svg.encode())
    is_jpeg = name.endswith(".jpg")
    jpeg = ["convert", "png:-", "-strip", "-sampling-factor", "1x1", "-quality", "86", "jpg:-"]
    shrink = jpeg if is_jpeg else ["pngquant", "--nofs", "--strip", "200", "-"]
    (NOVEL / name).parent.mkdir(parents=True, exist_ok=True)
    (NOVEL / name).write_bytes(subprocess.check_output(shrink, input=png))


def style(opacity: float, blur: int) -> str:
    return f'opacity="{opacity:.2f}"' + (f' filter="url(#blur{blur})"' if blur else "")


def fill(path: str, color: str, opacity: float = 1, blur: int = 0) -> str:
    return f'<path d="{path}" fill="{color}" {style(opacity, blur)}/>'


def line(path: str, color: str, width: float, opacity: float = 1) -> str:
    return f'<path d="{path}" fill="none" stroke="{color}" stroke-width="{width}" opacity="{opacity}"/>'


def inked(path: str, color: str) -> str:
    return f'<path d="{path}" fill="{color}" stroke="{INK}" stroke-width="3"/>'


def oval(x: float, y: float, wide: float, high: float) -> str:
    arc = f"a{wide:.1f} {high:.1f} 0 1 0"
    return f"M{x - wide:.1f} {y:.1f}{arc} {2 * wide:.1f} 0{arc} {-2 * wide:.1f} 0z"


def box(x: float, y: float, wide: float, high: float) -> str:
    return f"M{x:.1f} {y:.1f}h{wide:.1f}v{high:.1f}h{-wide:.1f}z"


def gradient(name: str, colors: list[str], is_across: bool = False) -> str:
    stops = (
        f'<stop offset="{at / (len(colors) - 1)}" stop-color="{it}"/>'
        for at, it in enumerate(colors)
    )
    return f'<linearGradient id="{name}" x2="{int(is_across)}" y2="{int(not is_across)}">{"".join(stops)}</linearGradient>'


def inside(path: str, *parts: str) -> str:
    name = f"clip{sum(path.encode())}x{len(path)}"
    return f'<clipPath id="{name}"><path d="{path}"/></clipPath><g clip-path="url(#{name})">{"".join(parts)}</g>'


def shaded(path: str, color: str, *details: str) -> str:
    """A shape with details that stop at its edge, and an outline over them."""
    return fill(path, color) + inside(path, *details) + line(path, INK, 3)


def both_sides(part: str) -> str:
    return f'{part}<g transform="translate(520 0) scale(-1 1)">{part}</g>'


@dataclass
class Hour:
    sky: list[str]
    sea: list[str]
    sun: str
    cloud: str
    far: str
    rock: str
    wall: list[str]
    stars: int


DUSK = Hour(["#171a45", "#3d3272", "#96508a", "#ee8672", "#ffd08c"], ["#d98a7c", "#55407e", "#191b42"],
            "#fff0c2", "#ffb199", "#6c477e", "#1e1833", ["#f3b9a6", "#5b4774"], 90)  # fmt: skip
NIGHT = Hour(["#070b22", "#0f1a40", "#1d3363", "#33578a"], ["#284a78", "#101d42", "#080d24"],
             "#eaf2ff", "#5f7db3", "#17274e", "#090c1d", ["#9db4dc", "#26335c"], 220)  # fmt: skip
DAWN = Hour(["#4f8fc9", "#8fbfe0", "#d6dfe2", "#ffdcb8", "#fff0c0"], ["#ffe0b6", "#6fa9c4", "#27577f"],
            "#fffdf0", "#fff6ec", "#97a9c6", "#2f3f58", ["#fff6e4", "#8f9dba"], 0)  # fmt: skip


def seascape(hour: Hour, sun: tuple[int, int, int]) -> list[str]:
    dice, (sun_x, sun_y, radius), horizon = random.Random(4), sun, 400
    parts = [
        gradient("sky", hour.sky),
        gradient("sea", hour.sea),
        fill(box(0, 0, 1280, 402), "url(#sky)"),
    ]
    for _ in range(hour.stars):
        x, y, size = (
            dice.uniform(0, 1280),
            dice.uniform(0, hour.stars * 1.6),
            dice.uniform(0.5, 1.5),
        )
        parts.append(fill(oval(x, y, size, size), "#fff", dice.uniform(0.25, 0.9)))
    parts.append(fill(oval(sun_x, sun_y, radius * 3, radius * 2), hour.sun, 0.4, 24))
    parts.append(fill(oval(sun_x, sun_y, radius, radius), hour.sun))
    for x, y, wide in [
        (150, 200, 210),
        (330, 300, 190),
        (760, 170, 170),
        (830, 320, 230),
        (1190, 250, 180),
        (60, 345, 150),
    ]:
        puffs = (
            oval(
                x + dice.uniform(-0.7, 0.7) * wide,
                y - dice.uniform(0, 14),
                wide * dice.uniform(0.15, 0.4),
                dice.uniform(7, 17),
            )
            for _ in range(9)
        )
        parts.append(fill("".join(puffs) + oval(x, y + 6, wide * 1.15, 7), hour.cloud, 0.42, 3))
    parts.append(
        fill(
            "M0 402V366q50-22 96-8t84 4q60-26 120 6t130 34zM700 402q60-24 110-14t120 14z", hour.far
        )
    )
    parts.append(fill(box(0, horizon, 1280, 320), "url(#sea)"))
    for _ in range(330):
        depth = dice.random() ** 1.7
        is_lit = dice.random() < 0.45
        x = dice.gauss(sun_x, 20 + 70 * depth) if is_lit else dice.uniform(0, 1280)
        ripple = oval(
            x, horizon + 3 + depth * 320, dice.uniform(6, 22) + 40 * depth, 0.6 + 1.4 * depth
        )
        parts.append(
            fill(
                ripple,
                hour.sun if is_lit else hour.cloud,
                (0.6 if is_lit else 0.16) * (1 - depth * 0.6),
            )
        )
    return parts


def shore(hour: Hour, is_lit: bool) -> list[str]:
    parts, dice = seascape(hour, (560, 372, 44)), random.Random(9)
    tower = "M1098 146h44l17 204h-78z"
    stripes = fill(box(1070, 186, 100, 38) + box(1070, 266, 100, 40), "#b5384a", 0.72)
    parts += [
        gradient("wall", hour.wall, is_across=True),
        fill(tower, "url(#wall)"),
        inside(tower, stripes),
        fill(box(1115, 236, 9, 16) + box(1114, 318, 12, 26), hour.rock),
        fill(box(1104, 98, 32, 38), "#ffeaa8" if is_lit else hour.far),
        fill("M1097 100l23-24 23 24zM1088 136h64l-7 12h-50z", hour.rock),
        line("M1104 98v38M1120 66v70M1136 98v38M1090 136v-14h60v14", hour.rock, 2),
        fill(oval(1120, 114, 30, 26), "#fff3c4", 0.7 * is_lit, 8),
        fill(box(1170, 312, 74, 40), "url(#wall)"),
        fill("M1162 314l20-24h50l20 24zM1220 278h9v16h-9z", hour.rock),
        fill(box(1184, 322, 11, 12) + box(1214, 322, 11, 12), "#ffd27a"),
        fill("M870 470l44-24 26-36 42-10 30-40 56-16h212v170l-120-8-40-10-90-2-50-14z", hour.rock),
        fill(
            "M1068 344l-56 16-30 40-42 10-26 36 50-20 40-14 24-34zM1110 380l-40 50 50-18z",
            hour.far,
            0.55,
        ),
        fill(oval(1110, 496, 230, 26), hour.rock, 0.35, 8),
        fill("M640 437h52l-9 9h-36zM664 434v-46l22 46zM661 434v-36l-16 36z", hour.rock, 0.85),
        fill("M0 560q150-30 330 24t470 70 480-50v116H0z", hour.rock),
        line("M50 560v-96M170 562v-78M280 580v-64", hour.rock, 11),
        line("M-20 470q30 24 70 10q60 44 120 18q56 44 110 30", hour.rock, 3),
    ]
    for x, y, size in [(690.0, 236, 1), (730, 214, 0.8), (664, 200, 0.6)]:
        wing = f"q{7 * size} {-8 * size} {14 * size} 0"
        parts.append(line(f"M{x} {y}{wing}{wing}", hour.rock, 2, 0.7))
    for _ in range(150):
        x = dice.uniform(0, 300)
        lean, high = dice.uniform(-12, 20), dice.uniform(20, 52)
        parts.append(
            line(
                f"M{x:.0f} {566 + x * x / 3600:.0f}q0 {-high * 0.6:.0f} {lean:.0f} {-high:.0f}",
                hour.rock,
                1.8,
            )
        )
    return parts


def lamp_room() -> list[str]:
    parts, iron, brass = seascape(NIGHT, (150, 150, 30)), "#17121f", "#b98540"
    lens = "M590 150h100q62 70 62 160t-50 140H578q-50-50-50-140t62-160z"
    rings = [
        line(f"M510 {y}q130 {(y - 300) / 6:.0f} 260 0", "#b9772c", 2.5, 0.55)
        for y in range(164, 450, 17)
    ]
    eye = [line(oval(640, 300, size, size), "#d9983c", 2.5, 0.7) for size in (20, 36, 52, 68)]
    bars = "".join(f"M{x} 0V480" for x in (40, 270, 510, 770, 1010, 1240))
    return parts + [
        gradient("panel", ["#5a382c", "#21151c"]),
        gradient("glass", ["#c98a35", "#ffe7a0", "#fffbe6", "#ffe7a0", "#c98a35"], is_across=True),
        gradient("brass", ["#3d2620", "#e0ab58", "#8a5a2e", "#35211e"], is_across=True),
        fill("M300 90l70-10-190 400h-70zM1090 80l40 8-170 390h-40z", "#9db4dc", 0.05),
        line(bars, iron, 16),
        line(bars, brass, 2, 0.35),
        line("M0 250q640 40 1280 0", iron, 7),
        fill("M0 0h1280v40q-640 80-1280 0z", iron),
        line("M0 40q640 80 1280 0", brass, 4, 0.6),
        fill("M0 500q640-70 1280 0v220H0z", "url(#panel)"),
        line(
            "".join(f"M{x} {470 + abs(x - 640) ** 2 / 12000:.0f}V720" for x in range(20, 1280, 62)),
            iron,
            2,
            0.45,
        ),
        line("M0 500q640-70 1280 0", iron, 20),
        line("M0 492q640-70 1280 0", brass, 5),
        fill(oval(640, 310, 300, 250), "#ffb84d", 0.24, 24),
        fill(oval(640, 300, 150, 170), "#ffe08a", 0.5, 24),
        fill(lens, "url(#glass)"),
        inside(lens, *rings, fill(oval(640, 300, 70, 70), "#fff3c0"), *eye),
        fill(oval(640, 300, 30, 30), "#fff", 1, 8),
        line(lens + "M606 150q-70 150-6 300M674 150q70 150 6 300", "#8a5a2e", 5),
        fill(
            "M578 152l22-30h80l22 30zM632 76h16v48h-16zM562 446h156l-14 34h-34v90l60 60v90H550v-90l60-60v-90h-34z",
            "url(#brass)",
        ),
    ]


@dataclass
class Looks:
    skin: str
    shade: str
    iris: str
    brow: str
    lips: str


MAREN = Looks("#f7d5bd", "#e0a592", "#2f8f8a", "#7a3326", "#b8535a")
TEO = Looks("#c98f66", "#a56a4e", "#7a4a24", "#241a26", "#7a3a36")
HEAD = "M180 150q-6 70 12 104q26 42 68 54q42-12 68-54q18-34 12-104q-10-70-80-70t-80 70z"
NECK = "M230 280v70q30 40 60 0v-70z"


def head(looks: Looks, *shadows: str) -> list[str]:
    return [
        both_sides(
            inked("M184 196q-22-10-18 18t26 26z", looks.skin)
            + line("M176 208q4 14 10 18", looks.shade, 3)
        ),
        shaded(
            HEAD, looks.skin, fill("M322 120q14 130-62 190h100V120z", looks.shade, 0.55), *shadows
        ),
        both_sides(fill(oval(212, 244, 17, 8), "#e8605f", 0.3, 3)),
        line("M262 232q5 9-3 12", looks.shade, 3.5),
    ]


def neck(looks: Looks) -> str:
    return shaded(NECK, looks.skin, fill("M220 280h80v26q-36 34-80 8z", looks.shade))


def maren() -> list[str]:
    hair, dark, wool, knit, coat, fold = (
        "#c2553a",
        "#8f3a2e",
        "#efe4cf",
        "#c9b89f",
        "#2f6f7c",
        "#214f60",
    )
    fringe = "M168 214q-22-150 92-152t92 152q-10-30-22-66q-30 4-58-36q-16 44-62 56l8-24q-16 20-28 28q-8 16-22 42z"
    cables = "".join(f"M{x} {y}l9 12 9-12" for x in (226, 251, 276) for y in range(392, 760, 20))
    side = "M212 338q-30 22-74 34q-34 12-44 70q-18 130-24 330h148q-14-200 6-330z"
    plaits = [
        (338 + 10 * math.sin(at * 0.7) + (6 if at % 2 else -6), 272 + at * 27, 25 - at * 1.2)
        for at in range(9)
    ]
    return [
        inked("M166 160q-20 110 30 156h130q46-46 28-156z", dark),
        neck(MAREN),
        shaded(
            "M200 350h120l20 420H180z",
            wool,
            line(cables, knit, 3),
            fill("M200 350h120v34q-60 30-120 0z", knit, 0.7),
        ),
        shaded(
            "M222 322q38 20 76 0l8 44q-46 26-92 0z",
            wool,
            line("M232 330v44M246 334v44M260 336v44M274 334v44M288 330v44", knit, 3),
        ),
        both_sides(
            shaded(
                side,
                coat,
                fill("M146 470q-14 150-6 300h24q-20-150-18-300z", fold),
                fill("M200 440l-30 10 34 110h20V440z", fold, 0.7),
            )
            + line("M146 470q-14 150-6 300", INK, 3)
            + inked("M220 326l-46 50 20 30-16 20 44 96q-8-110-2-196z", "#3f8896")
            + "".join(inked(oval(198, y, 7, 7), "#e8b85c") for y in (570, 640, 710))
        ),
        inked("M326 506q-14 40 4 62l6-16 12 12q8-30-6-58z", hair),
        *(
            inked(oval(x, y, size, size * 0.95), hair)
            + line(f"M{x - size * 0.5} {y}q8 12 20 10", dark, 3)
            for x, y, size in reversed(plaits)
        ),
        inked("M320 498h30v12h-30z", "#e8b85c"),
        *head(MAREN, f'<g transform="translate(0 12)">{fill(fringe, MAREN.shade)}</g>'),
        shaded(
            fringe,
            hair,
            fill("M310 70q40 70 20 150h40V70z", dark, 0.6),
            line("M196 116q20-30 56-34M286 86q22 8 34 30", "#ef9366", 7),
            line("M272 112q-2-24-8-44M218 144q18-20 26-44", dark, 3),
        ),
        inked("M182 180q-10 60 8 104q-30-36-22-92z", hair),
    ]


def teo() -> list[str]:
    hair, coat, fold, cap, scarf, weave = (
        "#32243a",
        "#e3a72f",
        "#b97c22",
        "#2c3f73",
        "#c2413f",
        "#8f2c38",
    )
    fringe = "M168 204q-26-30-4-50q-10-50 96-56t96 56q22 20-4 50q-14-14-16-36q-18 8-30-10q-16 20-38 4q-18 18-40 0q-18 14-40 6q-4 22-20 36z"
    torso = "M214 340q-40 20-86 32q-36 12-46 72q-16 130-20 330h396q-4-200-20-330q-10-60-46-72q-46-12-86-32z"
    sleeves = both_sides(
        fill("M138 470q-12 150-4 300h26q-20-150-22-300z", fold)
        + line("M138 470q-12 150-4 300", INK, 3)
    )
    return [
        shaded(
            torso,
            coat,
            sleeves,
            fill("M400 370q30 200 20 400h50V370zM180 350q80 110 160 0v50q-80 60-160 0z", fold, 0.6),
            line("M260 400v370", INK, 3),
        ),
        *(
            line(f"M242 {y}h36", INK, 11) + line(f"M242 {y}h36", "#f3e6cc", 6)
            for y in (470, 610, 680)
        ),
        inked("M146 366l34-10 216 414h-44z", "#6b4330"),
        inked("M206 496l40-20 16 32-40 20z", "#d9d2c4")
        + inked("M218 500l22-11 8 16-22 11z", "#6b4330"),
        inked("M304 476l58-10 8 44-58 10z", "#fff8ea")
        + line("M305 477l33 20 23-30", INK, 2)
        + fill(oval(338, 497, 5, 5), scarf),
        inked("M298 502h80v56q-40 16-80 0z", coat),
        neck(TEO),
        shaded(
            "M270 370l44-14q16 50 10 104l-46 6q4-50-8-96z",
            scarf,
            line("M270 432l60-8M270 446l60-8", "#f3e6cc", 5),
        ),
        shaded(
            "M212 314q48 30 96 0q26 20 16 50q-64 50-128 0q-10-30 16-50z",
            scarf,
            line("M204 340q56 40 116-4M226 376q40 8 80-12", weave, 4),
        ),
        *head(TEO, f'<g transform="translate(0 10)">{fill(fringe, TEO.shade)}</g>'),
        inked(fringe, hair),
        shaded(
            "M176 126q-34-36-10-54q94-50 188 0q24 18-10 54z",
            cap,
            fill("M160 100q100-24 200 0v30H160z", "#1d2a52"),
            line("M188 72q40-18 84-16", "#5068a8", 6),
        ),
        inked("M174 124q86-26 172 0q-20 24-86 24t-86-24z", "#161c38"),
        line("M182 119q78-22 156 0", "#e8b85c", 4),
        inked("M245 74h30v21h-30z", "#e8b85c") + line("M246 75l14 11 14-11", INK, 2),
    ]


def face(looks: Looks, mood: str) -> list[str]:
    brow = {
        "": "M202 178q18-10 38-3",
        "glad": "M202 176q18-12 38-4",
        "worried": "M202 182q22 0 37-13",
        "surprised": "M202 172q18-15 38-5",
    }[mood]
    parts = [both_sides(line(brow, looks.brow, 4.5))]
    if mood == "glad":
        return parts + [both_sides(line("M203 213q19-22 38 0", INK, 5))]
    top = {"": 190, "worried": 195, "surprised": 182}[mood]
    lid, iris = f"M201 210C206 {top} 234 {top - 3} 243 210", 9 if mood == "surprised" else 12.5
    white = lid + "q-4 15-21 15t-21-15z"
    ball = fill(oval(224, 209, iris, iris * 1.2), looks.iris) + fill(
        oval(224, 208, iris / 2, iris * 0.65), INK
    )
    eye = (
        fill(white, "#fff")
        + inside(white, ball, line(lid, INK, 14, 0.2))
        + line(lid + "M201 210l-5-4", INK, 4.5)
    )
    return parts + [
        both_sides(eye),
        fill(oval(219, 205, 3.4, 3.4) + oval(291, 205, 3.4, 3.4), "#fff"),
    ]


def mouth(looks: Looks, mood: str, is_open: bool) -> list[str]:
    if not is_open and mood != "surprised":
        shut = {
            "": "M246 267q14 7 28 0",
            "glad": "M240 263q20 17 40 0",
            "worried": "M248 271q12-7 24 0",
        }
        return [line(shut[mood], looks.lips, 4)]
    gap = {
        "": "M247 264q13 3 26 0q-2 15-13 15t-13-15z",
        "glad": "M240 260q20 5 40 0q-3 24-20 24t-20-24z",
        "worried": "M247 276q2-13 13-13t13 13q-13 3-26 0z",
        "surprised": oval(260, 272, 9, 12) if is_open else oval(260, 270, 6, 7),
    }[mood]
    within = inside(
        gap, fill(oval(260, 283, 13, 9), "#e07a7a"), fill(box(236, 254, 48, 12), "#fff")
    )
    return [fill(gap, "#5c2030"), within, line(gap, looks.lips, 2.5)]


def main() -> None:
    save("backdrops/shore.jpg", (1280, 720), shore(DUSK, is_lit=False))
    save("backdrops/lamp_room.jpg", (1280, 720), lamp_room())
    save("backdrops/morning.jpg", (1280, 720), shore(DAWN, is_lit=True))
    size = (520, 760)
    for name, looks, body in [("maren", MAREN, maren()), ("teo", TEO, teo())]:
        save(f"figures/{name}/body.png", size, body)
        for mood in ["", "glad", "worried", "surprised"]:
            suffix = f"_{mood}" if mood else ""
            save(f"figures/{name}/face{suffix}.png", size, face(looks, mood))
            save(f"figures/{name}/mouth{suffix}.png", size, mouth(looks, mood, is_open=False))
            save(f"figures/{name}/mouth{suffix}_open.png", size, mouth(looks, mood, is_open=True))


if __name__ == "__main__":
    main()
