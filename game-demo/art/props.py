"""What the player carries, on sheets of 32 by 32, and what moves in the scene."""

from brush import INK, Sheet


def coin(s):
    s.oval("#d9962b", 16, 16, 12)
    s.oval("#ffd75e", 16, 16, 9.5)
    s.line("#d9962b", 2.4, 16, 11, 16, 21)


def oil(s):
    s.ring("#b8683a", 2.2, 7.5, 19, 5.5)
    s.line("#e08a48", 3, 21, 22, 28, 9)
    s.poly("#e08a48", 12, 10, 19, 10, 24, 28, 7, 28)
    s.rect("#ffd27a", 12, 6, 7, 4, 1)
    s.oval("#5a2c20", 15.5, 21, 2.6, 3.2)


def wick(s):
    s.line("#f4ead0", 4.5, 5, 26, 15, 27, 24, 23, 17, 18, 10, 15, 15, 10, 21, 7)
    s.line("#4a3a40", 4.5, 21, 7, 24, 5)


def striker(s):
    s.line("#c4cce0", 3.6, 10, 14, 5, 19, 9, 27, 19, 27, 23, 19, 18, 14)
    s.poly("#ffd75e", 23, 2, 25, 7, 30, 9, 25, 11, 23, 16, 21, 11, 16, 9, 21, 7)


def herring(s):
    s.poly("#6a94c8", 21, 16, 30, 9, 28, 16, 30, 23)
    s.blob("#b8d4ec", 2, 16, 12, 10, 24, 16, 12, 22)
    s.oval(INK, 8, 15, 1.3)


def rope(s):
    for x in (13, 16, 19):
        s.ring("#c89858" if x == 16 else "#e5c488", 2.6, x, 15, 9, 11)
    s.line("#e5c488", 2.6, 16, 25, 21, 29, 28, 28)


def song(s):
    for x, y in ((9, 24), (22, 21)):
        s.oval("#7fe0d4", x, y, 5, 4)
        s.line("#7fe0d4", 2.2, x + 4, y, x + 4, y - 16)
    s.line("#7fe0d4", 4, 14, 9, 25, 6)


def card(s):
    s.rect("#9a68c8", 3, 8, 26, 17, 2)
    s.line("#ffd75e", 2, 12, 12, 16, 21)
    s.line("#ffd75e", 2, 20, 12, 16, 21)


def warrant(s):
    s.rect("#f4ead0", 6, 3, 20, 26, 1)
    for y in (8, 12, 16):
        s.line("#77707e", 1.2, 10, y, 22, y)
    s.oval("#d8453f", 20, 23, 4)


def boat(sail):
    s = Sheet(64, 64, 8)
    s.line("#4a3a48", 1.6, 31, 6, 31, 54)
    s.blob(sail, 33, 8, 46, 24, 55, 47, 33, 48, 33, 28)
    s.poly("#c8bcc8", 29, 14, 29, 48, 9, 48)
    s.poly("#3a2c48", 3, 50, 61, 51, 55, 61, 13, 61)
    s.line("#c8a878", 1.2, 6, 52, 59, 53)
    s.inked(0.6).oval("#ffe9a0", 31, 5, 2.8)
    return s


def bell():
    s = Sheet(110, 180, 6)
    for x in (14, 96):
        s.line("#6a4a48", 8, x, 26, x, 174)
    s.poly("#84404a", 3, 32, 55, 5, 107, 32)
    s.line("#6a4a48", 7, 14, 38, 96, 38)
    s.oval("#6a5030", 55, 97, 6)
    s.blob("#c9a050", 55, 42, 70, 50, 74, 76, 83, 92, 55, 94, 27, 92, 36, 76, 40, 50)
    s.line("#8a6a38", 2, 35, 81, 55, 83, 75, 81)
    s.line("#f4dc98", 2.4, 46, 53, 43, 72)
    return s.inked()


def pictures():
    for draw in (coin, oil, wick, striker, herring, rope, song, card, warrant):
        sheet = Sheet(32, 32, 12)
        draw(sheet)
        yield f"sprites/{draw.__name__}", sheet.inked(0.8).picture(1.5)
    yield "scenery/boat", boat("#b0584c").picture(1.5)
    yield "scenery/boat_pale", boat("#d8c098").picture(1.5)
    yield "scenery/bell", bell().picture(1.5)
