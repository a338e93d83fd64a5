"""The backdrops, 960 by 540. People stand at y = 384, and the dialogue box covers what is below."""

from random import Random

from brush import Sheet, mix

HORIZON, GROUND = 250, 366
WARM, NIGHT = "#ffc873", "#171634"


def sky(seed, moon):
    s, dice = Sheet(960, 540, 3, opaque=True), Random(seed)
    s.wash(0, HORIZON, "#0e1233", "#1d2454", "#43407a", "#a06a88")
    for _ in range(130):
        y = dice.uniform(0, 180)
        s.oval(f"#ffffff{round(220 - y):02x}", dice.uniform(0, 960), y, dice.choice([0.5, 0.6, 0.8, 1.2]))
    s.glow("#8f9cff", 0.55, moon, 104, 130)
    s.oval("#eef1ff", moon, 104, 24)
    for x, y, size in ((-8, -7, 5), (9, 6, 6.5), (-6, 12, 3)):
        s.oval("#d4d9f2", moon + x, 104 + y, size)
    for _ in range(11):
        x, y, width = dice.uniform(-80, 900), dice.uniform(125, 225), dice.uniform(110, 240)
        s.rect("#c9a0c022", x, y, width, 11, 6)
        s.rect("#c9a0c01a", x + width * 0.25, y - 8, width * 0.5, 8, 4)
    s.wash(HORIZON, 540, "#565088", "#252c60", "#171d48", "#0d1230", "#090c22")
    for _ in range(260):
        depth = dice.random() ** 1.6
        s.rect("#9aa4e024", dice.uniform(-20, 960), HORIZON + 2 + depth * 285, 8 + depth * 46, 0.7 + depth * 1.4, 1)
    for y in range(HORIZON + 2, GROUND, 5):
        width = dice.uniform(14, 30) + (y - HORIZON) * 0.4
        s.rect("#e4e8ff50", moon - width / 2 + dice.uniform(-9, 9), y, width, 1.6, 1)
    return s, dice


def window(s, x, y, width, height, is_lit=True):
    s.rect(NIGHT, x - 2, y - 2, width + 4, height + 4, 2)
    s.rect(WARM if is_lit else "#343a6c", x, y, width, height, 1)
    s.rect(NIGHT, x + width / 2 - 0.7, y, 1.4, height)
    s.rect(NIGHT, x, y + height * 0.45, width, 1.4)
    if is_lit:
        s.glow("#ff9838", 0.4, x + width / 2, y + height / 2, height * 1.9)


def house(s, dice, x, top, width, color, foot=GROUND):
    roof = mix(color, NIGHT, 0.55)
    s.rect(roof, x + width * 0.68, top - width * 0.46, width * 0.11, width * 0.4)
    s.rect(color, x, top, width, foot - top)
    s.rect("#10102a30", x + width * 0.86, top, width * 0.14, foot - top)
    for _ in range(round(width / 5)):
        s.rect("#ffffff0e", x + dice.uniform(2, width - 14), dice.uniform(top + 4, foot - 8), 11, 4, 1)
    s.poly(roof, x - 7, top + 3, x + width / 2, top - width * 0.44, x + width + 7, top + 3)
    s.line("#8f9cd8", 1, x - 7, top + 2, x + width / 2, top - width * 0.44)
    for y in range(round(top + 18), foot - 50, 54):
        for across in (0.2, 0.6):
            window(s, x + width * across, y, width * 0.18, 27, dice.random() < 0.5)


def far_town(s, dice, left, right, rise):
    """Small houses up a hill whose top is at `rise(x)`."""
    xs = range(left, right + 1, 20)
    s.poly("#2c2c5e", left, HORIZON + 6, *[v for x in xs for v in (x, rise(x))], right, HORIZON + 6)
    for x, y in sorted(((x, dice.uniform(rise(x), HORIZON)) for x in range(left, right - 50, 7)), key=lambda at: at[1]):
        s.poly(dice.choice(["#37366c", "#403a72", "#25264f"]), x, y + 5, x, y - 8, x + 8, y - 15, x + 16, y - 8, x + 16, y + 5)
        if dice.random() < 0.6:
            s.rect(WARM, x + dice.choice([3, 9]), y - 6, 3, 4)


def lamp_post(s, x):
    s.line(NIGHT, 4.5, x, 214, x, 372)
    s.rect(NIGHT, x - 6, 352, 12, 22, 3)
    s.poly("#ffe9b0", x - 10, 190, x + 10, 190, x + 6, 213, x - 6, 213)
    s.poly(NIGHT, x - 14, 191, x, 178, x + 14, 191)
    s.glow("#ff9838", 0.7, x, 202, 80)
    s.glow("#ff9838", 0.5, x, 382, 130, 22)


def stonework(s, dice, color, bottom):
    s.rect(mix(color, NIGHT, 0.72), 0, GROUND, 960, bottom - GROUND)
    for row, y in enumerate(range(398, bottom, 21)):
        x = -dice.uniform(0, 40)
        while x < 960:
            width = dice.uniform(38, 72)
            s.rect(mix(color, NIGHT, min(0.9, 0.42 + row * 0.075 + dice.uniform(0, 0.12))), x, y, width - 2.5, 18.5, 4)
            x += width
    s.rect(color, 0, GROUND, 960, 28)
    for _ in range(230):
        s.oval(mix(color, dice.choice(["#ffffff", NIGHT, NIGHT]), 0.12), dice.uniform(0, 960), dice.uniform(370, 390), dice.uniform(5, 10), 2)
    s.rect(mix(color, "#ffffff", 0.16), 0, 393, 960, 2)


def barrel(s, x, y):
    s.rect("#7a5040", x, y, 32, 42, 9)
    s.rect("#00000024", x + 21, y + 2, 9, 38, 4)
    for down in (8, 31):
        s.rect("#2c2438", x, y + down, 32, 3)


def bunting(s, left, right, y, sag, colors):
    height = lambda t: y + sag * 4 * t * (1 - t)
    s.line(NIGHT, 1, *[v for t in (0, 0.25, 0.5, 0.75, 1) for v in (left + (right - left) * t, height(t))])
    count = round((right - left) / 30)
    for step in range(1, count):
        x, down, color = left + (right - left) * step / count, height(step / count) + 4, colors[step % len(colors)]
        s.glow(color, 0.6, x, down, 17)
        s.oval(mix(color, "#ffffff", 0.55), x, down, 2.8, 3.4)


def quay():
    s, dice = sky(3, 700)
    far_town(s, dice, -20, 560, lambda x: 130 + 126 * ((x + 20) / 580) ** 1.6)
    s.blob("#2c2c5e", 850, 254, 900, 243, 980, 238, 980, 255)
    s.poly("#5a5688", 917, 242, 920, 206, 926, 206, 929, 242)
    s.poly("#2c2c5e", 917, 207, 923, 197, 929, 207)
    house(s, dice, -24, 176, 112, "#4a4478")
    house(s, dice, 92, 168, 190, "#7a4a5c")
    s.rect(NIGHT, 106, 264, 162, 102)
    s.rect("#d99a54", 110, 268, 154, 76)
    for y in (298, 330):
        s.rect("#6a4030", 110, y, 154, 3)
        for x in range(115, 252, 15):
            tall = dice.uniform(10, 21)
            s.rect(dice.choice(["#3f8560", "#a8483f", "#f4e0b0", "#34589c"]), x, y - tall, 10, tall, 3)
    for stripe in range(10):
        x, color = 94 + stripe * 18.6, ("#c8504a", "#ecdcc0")[stripe % 2]
        s.poly(color, x + 8 - stripe * 1.6, 240, x + 25 - stripe * 1.6, 240, x + 18.6, 266, x, 266)
        s.oval(color, x + 9.3, 266, 9.3, 6)
    s.rect("#5a3a34", 0, GROUND, 960, 28)
    for x in range(-200, 1200, 26):
        s.line("#3a2630", 1, 480 + (x - 480) * 0.93, GROUND + 1, x, 394)
    for x in range(30, 960, 112):
        s.line("#1d1730", 6, x, 410, x + 112, 470)
        s.rect("#2a1f34", x - 9, 394, 18, 104, 3)
        s.oval("#9aa4e030", x, 498, 22, 3)
        s.rect("#0a0a1e60", x - 8, 501, 16, 39)
    s.rect("#3c2830", 0, 393, 960, 15)
    s.rect("#8a6250", 0, 393, 960, 1.6)
    for x in (440, 580):
        s.line("#4a3238", 5, x, 246, x, 368)
    for step in range(15):
        x = 443 + step * 9.6
        droop = 16 - (step - 7) ** 2 / 3.2
        for lean in (-12, 12):
            s.line("#d8c8a070", 0.8, x, 254 + droop, min(578, max(442, x + lean)), 330 + droop)
        if step % 3 == 1:
            s.oval("#e8834a", x, 254 + droop, 4)
    s.line("#d8c8a0", 1.2, 440, 252, 510, 270, 580, 252)
    barrel(s, 290, 330)
    barrel(s, 870, 330)
    for x, y in ((690, 332), (732, 332), (712, 294)):
        s.rect("#6a4a40", x, y, 40, 38, 2)
        s.rect("#523838", x + 4, y + 4, 32, 30)
        s.line("#6a4a40", 4, x + 4, y + 34, x + 36, y + 4)
    bunting(s, 282, 640, 182, 34, ["#ff9838", "#ff5a6a", "#48c8b0"])
    lamp_post(s, 640)
    s.glow("#ff9838", 0.55, 188, 320, 170, 100)
    s.glow("#ff9838", 0.4, 188, 384, 170, 20)
    return s


def street():
    s, dice = sky(8, 610)
    far_town(s, dice, -20, 1020, lambda x: 120 + x * 0.085)
    s.rect("#26264f", 0, HORIZON, 960, 120)
    for x, top, width in ((430, 226, 80), (505, 246, 72), (575, 232, 84)):
        house(s, dice, x, top, width, "#35356a")
    house(s, dice, -30, 160, 124, "#3c5270")
    house(s, dice, 660, 166, 136, "#5c3c6c")
    house(s, dice, 802, 196, 118, "#6a4c54")
    house(s, dice, 922, 176, 110, "#3c5270")
    s.rect("#6c6a94", 112, 166, 300, 200)
    s.poly("#4a4874", 96, 168, 262, 78, 428, 168)
    s.poly("#7c7aa4", 128, 160, 262, 89, 396, 160)
    s.glow("#ff9838", 0.5, 262, 131, 60)
    s.oval(NIGHT, 262, 131, 25)
    s.oval("#ffe9b0", 262, 131, 22)
    s.poly("#5a8ac8", 241, 137, 250, 133, 258, 138, 267, 133, 275, 138, 283, 135, 276, 148, 262, 153, 248, 148)
    s.line(NIGHT, 2, 262, 131, 273, 117)
    for x in (124, 176, 326, 378):
        s.rect("#9492b8", x, 176, 22, 184)
        s.rect("#10102a30", x + 15, 176, 7, 184)
        for y in (170, 356):
            s.rect("#aaa8c8", x - 4, y, 30, 10, 2)
    s.rect(NIGHT, 212, 200, 100, 190, 46)
    s.rect("#d9a868", 217, 205, 90, 190, 42)
    for y in range(250, 360, 18):
        for x in range(222, 300, 17):
            s.rect("#8a5c3c", x, y, 14, 14, 1)
            s.rect("#f4ead0", x + 2, y + dice.uniform(3, 8), 10, 5)
    stonework(s, dice, "#54507c", 540)
    s.glow("#ff9838", 0.45, 262, 290, 140)
    s.glow("#ff9838", 0.5, 262, 382, 130, 20)
    bunting(s, 412, 660, 180, 26, ["#ff9838", "#48c8b0"])
    barrel(s, 470, 330)
    lamp_post(s, 790)
    return s


def point():
    s, dice = sky(5, 250)
    for x, width, tall in ((96, 30, 13), (128, 18, 22), (150, 24, 10), (420, 18, 9), (440, 14, 15)):
        s.oval("#c8d0f060", x + width / 2, 282, width * 0.9, 2)
        s.poly("#1c1c40", x, 282, x + width * 0.45, 282 - tall, x + width, 282)
    s.blob("#26264f", 600, 380, 650, 338, 740, 322, 860, 312, 990, 300, 990, 390)
    edge = lambda y: 27 + (y - 120) * 0.095
    for band, y in enumerate(range(120, 366, 41)):
        s.poly(("#d0cce4", "#b04a58")[band % 2], 770 - edge(y), y, 770 + edge(y), y, 770 + edge(y + 41), y + 41, 770 - edge(y + 41), y + 41)
    s.poly("#17163458", 779, 120, 770 + edge(120), 120, 770 + edge(366), 366, 788, 366)
    s.rect("#3c4478", 750, 76, 40, 38)
    s.oval("#6a74a8", 770, 96, 9, 13)
    for x in (749, 762, 776, 789):
        s.rect(NIGHT, x, 76, 2, 38)
    s.blob("#84404a", 770, 54, 788, 62, 796, 77, 770, 78, 744, 77, 752, 62)
    s.line(NIGHT, 2, 770, 42, 770, 55)
    s.rect(NIGHT, 732, 113, 76, 8, 2)
    s.rect(NIGHT, 733, 100, 74, 1.6)
    for x in range(733, 808, 9):
        s.rect(NIGHT, x, 100, 1.4, 14)
    for y in (170, 250):
        window(s, 763, y, 13, 20, y > 200)
    s.rect(NIGHT, 751, 310, 38, 76, 18)
    s.rect("#e0a058", 755, 314, 30, 72, 14)
    house(s, dice, 826, 290, 120, "#5c5888")
    stonework(s, dice, "#4a4a74", 482)
    for x in range(-10, 980, 44):
        size = dice.uniform(22, 40)
        s.oval("#9aa4e030", x, 503, size * 1.3, 4)
        s.blob(dice.choice(["#191a3a", "#20214a"]), x - size, 500, x - size * 0.5, 498 - size, x + size * 0.5, 494 - size * 0.8, x + size, 500)
    for x in range(20, 640, 86):
        s.rect("#26203c", x - 3, 338, 7, 30, 3)
        if x < 520:
            s.line("#26203c", 1.6, x, 343, x + 43, 354, x + 86, 343)
    s.glow("#ff9838", 0.55, 770, 345, 100)
    s.glow("#ff9838", 0.5, 750, 382, 170, 20)
    return s


def pictures():
    for draw in (street, quay, point):
        yield f"scenery/{draw.__name__}", draw().picture(1.5)
