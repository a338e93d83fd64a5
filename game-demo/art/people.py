"""The cast. Each stands on a sheet of 110 by 180, with the middle of the face at (55, 58)."""

from brush import INK, Sheet, mix

# The slant of the brows, how far they are raised, and the curve of the mouth.
FACES = {"plain": (0, 0, 1), "glad": (-1, 1.5, 4), "cross": (3, -1, -2.5), "worried": (-3, 1, -1.5)}


def legs(s, color, stride=0, gap=9):
    for side in (-1, 1):
        foot = 55 + side * (gap + stride)
        s.line(color, 11, 55 + side * gap * 0.8, 135, foot, 168)
        s.rect("#2b2238", foot - 8 + side * 1.5, 167, 16, 10, 4)


def coat(s, color, shoulders=20, hem=25, length=146):
    s.blob(color, 55, 78, 55 + shoulders * 0.85, 85, 55 + shoulders + 2, 108, 55 + hem, length - 4, 55, length,
           55 - hem, length - 4, 53 - shoulders, 108, 55 - shoulders * 0.85, 85)


def arms(s, color, skin, shoulders=20, hands=((-27, 128), (27, 128))):
    for side, (x, y) in zip((-1, 1), hands):
        s.line(mix(color, INK, 0.16), 10, 55 + side * (shoulders - 4), 91, 55 + side * (shoulders + 6), 110, 55 + x, y - 4)
        s.oval(skin, 55 + x, y, 5)


def head(s, skin, across=22, down=23):
    for side in (-1, 1):
        s.oval(mix(skin, "#a03050", 0.12), 55 + side * across, 61, 4, 5)
    s.oval(skin, 55, 58, across, down)
    for side in (-1, 1):
        s.oval(mix(skin, "#e8485c", 0.25), 55 + side * across * 0.62, 66, 4.4, 3)


def features(s, skin, brows, face, talking, nose=3):
    slant, lift, smile = FACES[face]
    for side in (-1, 1):
        x = 55 + side * 9
        if face == "glad":
            s.line(INK, 1.5, x - 3, 59, x, 56, x + 3, 59)
        else:
            s.oval(INK, x, 58, 2.3, 2.9)
            s.oval("#ffffff", x - 0.8, 56.9, 0.8)
        s.line(brows, 2, x - side * 4, 51.5 + slant * 0.7 - lift, x + side * 4, 51.5 - slant * 0.5 - lift)
    s.oval(mix(skin, "#b03848", 0.3), 55, 64, nose, nose * 0.85)
    if talking:
        s.oval("#4a1830", 55, 73, 4, 3.4)
        s.oval("#d8606c", 55, 74.8, 2.4, 1.3)
    else:
        s.line("#4a1830", 1.5, 50, 72 - smile * 0.3, 55, 72 + smile * 0.6, 60, 72 - smile * 0.3)


def you(s, face, talking, stride=0):
    skin, oilskin = "#e9b48c", "#f6c344"
    legs(s, "#33406e", stride, 8)
    coat(s, oilskin, 18, 25, 148)
    s.line("#c9922b", 1.2, 55, 92, 55, 146)
    for y in (104, 117, 130):
        s.rect("#7a4a2a", 51, y, 8, 2.5, 1)
    arms(s, oilskin, skin, 18, ((-26 - stride * 0.6, 128), (26 + stride * 0.6, 128)))
    s.line("#d8453f", 7, 66, 86, 72, 96, 71 + stride * 0.5, 108)
    s.line("#e8574a", 9, 40, 81, 55, 86, 70, 81)
    s.oval("#5a3226", 55, 58, 25, 19)
    head(s, skin)
    features(s, skin, "#5a3226", face, talking)
    s.blob(oilskin, 55, 20, 72, 26, 78, 42, 55, 43, 32, 42, 38, 26)
    s.blob("#e0a832", 55, 37, 78, 40, 88, 54, 75, 48, 55, 45, 35, 48, 22, 54, 32, 40)


def maren(s, face, talking):
    skin, wool, hair = "#a96c4a", "#34589c", "#e4e4f0"
    legs(s, "#2c2c48")
    coat(s, wool, 23, 26, 142)
    for x in range(37, 74, 7):
        s.line("#d9e2f4", 1.3, x - 3, 103, x, 107, x + 3, 103)
    s.line("#26427a", 5, 33, 138, 55, 141, 77, 138)
    arms(s, wool, skin, 23, ((-21, 126), (21, 126)))
    s.rect("#d9e2f4", 41, 77, 28, 11, 5)
    for x, y in ((31, 50), (79, 50), (29, 62), (81, 62), (34, 72), (76, 72)):
        s.oval(hair, x, y, 8)
    head(s, skin)
    features(s, skin, hair, face, talking, 3.6)
    s.blob("#22325e", 55, 21, 77, 25, 81, 35, 74, 42, 36, 42, 29, 35, 33, 25)
    s.blob(INK, 55, 39, 77, 41, 70, 45, 55, 46.5, 40, 45, 33, 41)
    s.oval("#ffd27a", 55, 32, 3.6)


def tobbin(s, face, talking):
    skin, shirt, beard = "#f2b998", "#e9dcc4", "#d26a30"
    legs(s, "#4d3a36", gap=12)
    coat(s, shirt, 29, 32, 146)
    s.blob("#3f8560", 42, 94, 68, 94, 80, 122, 78, 150, 55, 153, 32, 150, 30, 122)
    s.rect("#2f6a4c", 44, 122, 22, 14, 3)
    arms(s, shirt, skin, 29, ((-35, 126), (35, 126)))
    head(s, skin, 24, 24)
    s.blob(beard, 30, 56, 37, 66, 55, 66, 73, 66, 80, 56, 79, 80, 66, 96, 55, 100, 44, 96, 31, 80)
    s.oval(skin, 55, 73, 7.5, 5)
    features(s, skin, beard, face, talking, 4.6)
    s.line(beard, 1.6, 52, 35, 54, 29, 59, 28)
    s.line("#f6c344", 2.4, 76, 54, 86, 44)


def isolde(s, face, talking):
    skin, shawl = "#c98d62", "#2c9c98"
    legs(s, "#3a2c48", gap=7)
    coat(s, "#8a3a5c", 17, 28, 164)
    arms(s, "#8a3a5c", skin, 17, ((-14, 120), (14, 120)))
    s.blob(shawl, 55, 78, 75, 86, 80, 102, 55, 112, 30, 102, 35, 86)
    for step in range(6):
        s.line("#e5d5a8", 0.9, 41 + step * 5.6, 121, 36 + step * 5.6, 138, 42 + step * 4.4, 156)
        s.line("#e5d5a8", 0.9, 38, 124 + step * 6, 53, 128 + step * 6, 68 - step * 0.6, 124 + step * 6)
    s.oval("#2a1c34", 55, 54, 25, 25)
    head(s, skin, 20, 23)
    for step in range(6):
        s.oval("#2a1c34", 76 - step * 0.8, 70 + step * 7, 5.4 - step * 0.4)
    features(s, skin, "#2a1c34", face, talking, 2.6)
    s.blob(shawl, 55, 27, 74, 33, 80, 52, 68, 43, 55, 41, 42, 43, 30, 52, 36, 33)
    for x, y in ((44, 36), (55, 33), (66, 36)):
        s.oval("#f4ead0", x, y, 1.5)
    s.ring("#ffd27a", 1.2, 34, 69, 3.4)


def clerk(s, face, talking):
    skin = "#e8cdb8"
    legs(s, "#3c3c54", gap=6)
    coat(s, "#e6e6ee", 16, 16, 138)
    s.poly("#6a5a78", 41, 86, 55, 106, 69, 86, 72, 138, 55, 134, 38, 138)
    arms(s, "#e6e6ee", skin, 16, ((-8, 116), (25, 108)))
    s.rect("#a0522d", 77, 96, 6, 14, 3)
    s.rect("#d8453f", 73, 111, 14, 5, 1)
    s.poly("#d8453f", 46, 83, 64, 92, 64, 83, 46, 92)
    s.oval("#77707e", 55, 49, 21, 18)
    head(s, skin, 19, 25)
    features(s, skin, "#77707e", face, talking, 2.4)
    for x in (46, 64):
        s.ring("#8a6a2a", 1.2, x, 58, 7)
    s.line("#8a6a2a", 1, 53, 57, 57, 57)
    s.blob("#3aa872", 55, 37, 74, 39, 82, 48, 55, 47, 28, 48, 36, 39)
    s.line("#1f6a48", 2.6, 36, 40, 55, 37, 74, 40)


def vane(s, face, talking):
    skin, velvet = "#ecd2c6", "#63388c"
    legs(s, "#221a34", gap=6)
    s.line("#c9a24a", 2.4, 84, 122, 88, 176)
    coat(s, velvet, 18, 24, 160)
    s.poly("#d9b04a", 48, 84, 62, 84, 59, 128, 51, 128)
    s.poly("#f4f0f8", 48, 82, 62, 82, 55, 102)
    arms(s, velvet, "#f4f0f8", 18, ((-10, 114), (28, 122)))
    for side in (-1, 1):
        s.poly("#3c2060", 55 + side * 6, 100, 55 + side * 29, 66, 55 + side * 20, 92)
    head(s, skin, 19, 25)
    features(s, skin, INK, face, talking, 2.6)
    for side in (-1, 1):
        s.line(INK, 1.8, 55 + side, 67.5, 55 + side * 8, 69, 55 + side * 13, 67, 55 + side * 13, 64)
    s.ring("#d9b04a", 1.1, 64, 58, 6.4)
    s.poly("#2c2246", 35, 9, 75, 6, 72, 42, 38, 42)
    s.poly("#b0406a", 37.3, 33, 72.7, 32, 72, 40, 38, 40)
    s.line("#2c2246", 4.5, 27, 39, 55, 43, 83, 39)


def docker(skin, stripe, cap, girth):
    def draw(s, face, talking):
        legs(s, "#39456a", gap=girth * 0.4)
        coat(s, "#e4dfd2", girth, girth, 142)
        for y in range(96, 138, 10):
            s.line(stripe, 4, 57 - girth, y, 55, y + 2, 53 + girth, y)
        arms(s, stripe, skin, girth, ((-girth - 6, 130), (girth + 6, 130)))
        head(s, skin)
        features(s, skin, "#3a2a2a", face, talking, 4)
        s.blob(cap, 55, 23, 72, 29, 77, 44, 33, 44, 38, 29)
        s.rect(mix(cap, INK, 0.2), 31, 39, 48, 8, 4)
        s.oval(mix(cap, "#ffffff", 0.5), 55, 21, 5)
    return draw


def gull(s, face, talking):
    for x in (50, 62):
        s.line("#f09a3c", 3, x, 150, x, 174)
        s.line("#f09a3c", 3, x - 8, 175, x + 2, 175)
    s.blob("#f4f4fa", 44, 72, 60, 86, 64, 108, 88, 122, 104, 124, 84, 146, 54, 154, 32, 134, 31, 104, 29, 84)
    s.blob("#94a0c0", 54, 114, 78, 118, 102, 134, 74, 142, 54, 132)
    s.poly("#2c2c48", 88, 125, 107, 136, 86, 139)
    s.poly("#f6c344", 32, 86, 8, 93 - 5 * talking, 32, 95)
    s.poly("#e8a030", 32, 93, 11, 95 + 7 * talking, 32, 100)
    s.oval("#ffe680", 43, 87, 5)
    s.oval(INK, 42, 87, 2.2)
    s.line(INK, 2, 36, 84, 49, 79)


def wireless(s, face, talking):
    s.rect("#6a4a38", 27, 106, 56, 71, 2)
    for y in (122, 140, 158):
        s.line("#4a3228", 1.2, 28, y, 82, y)
    s.blob("#a8643a", 55, 30, 76, 38, 85, 62, 85, 100, 80, 106, 30, 106, 25, 100, 25, 62, 34, 38)
    s.oval("#e9d3a0", 55, 59, 21)
    for x in range(-2, 3):
        s.line("#7a4428", 2.4, 55 + x * 3, 79, 55 + x * 8.5, 40 + x * x * 1.8)
    s.rect("#b6ffd8" if talking else "#78c8a4", 43, 85, 24, 9, 3)
    s.line("#d8453f", 1, 58, 86, 58, 93)
    for x in (34, 76):
        s.oval("#3a2420", x, 90, 4.4)


# How each is drawn, the colour behind their portrait, and the faces that the scripts ask for.
CAST = {
    "you": (you, "#3a4a86", []),
    "maren": (maren, "#c98a4a", ["glad", "cross", "worried"]),
    "tobbin": (tobbin, "#4a6a8e", ["glad", "worried"]),
    "isolde": (isolde, None, []),
    "clerk": (clerk, "#8a6a5a", []),
    "vane": (vane, "#4a7a72", ["glad", "cross"]),
    "pell": (docker("#8a5a3c", "#c8483f", "#2c6a8a", 17), None, []),
    "mell": (docker("#f0c0a0", "#34589c", "#c8483f", 27), None, []),
    "gull": (gull, None, []),
    "wireless": (wireless, "#2c5458", []),
}


def posed(draw, face="plain", talking=False, **pose):
    sheet = Sheet(110, 180, 8)
    draw(sheet, face, talking, **pose)
    return sheet.inked()


def portrait(draw, color, face):
    frame = Sheet(192, 192, 3)
    frame.rect(color, 0, 0, 192, 192, 22)
    shape = frame.picture(1).getchannel("A")
    frame.oval(mix(color, "#ffffff", 0.18), 96, 96, 80)
    picture = frame.picture(1)
    picture.alpha_composite(posed(draw, face).picture(2, (7, 10, 96, 96)))
    picture.putalpha(shape)
    return picture


def pictures():
    for name, (draw, color, faces) in CAST.items():
        yield f"cast/{name}", posed(draw).picture(1.5)
        yield f"cast/{name}_talking", posed(draw, talking=True).picture(1.5)
        if color:
            yield f"portraits/{name}", portrait(draw, color, "plain")
        for face in faces:
            yield f"portraits/{name}_{face}", portrait(draw, color, face)
    yield "cast/you_walking", posed(you, stride=8).picture(1.5)
