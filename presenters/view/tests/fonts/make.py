#!/usr/bin/env python3
"""Makes the small fonts of the view's tests, in this folder.

Needs fontTools, and Debian's fonts-inter-variable, fonts-noto-cjk and fonts-noto-color-emoji.
"""

import sys
from pathlib import Path

from fontTools import subset
from fontTools.fontBuilder import FontBuilder
from fontTools.pens.ttGlyphPen import TTGlyphPen
from fontTools.ttLib import TTCollection, TTFont, newTable
from fontTools.ttLib.tables.S_V_G_ import SVGDocument
from fontTools.varLib.instancer import instantiateVariableFont

HERE = Path(__file__).parent
SYSTEM = Path(sys.argv[1] if len(sys.argv) > 1 else "/usr/share/fonts")
CJK = SYSTEM / "opentype/noto/NotoSansCJK-Regular.ttc"


def cut(path: Path, text: str, face: int = -1, features: tuple[str, ...] = ()) -> TTFont:
    font = TTFont(path, fontNumber=face)
    cutter = subset.Subsetter(subset.Options(layout_features=list(features), hinting=False, desubroutinize=True))
    cutter.populate(text=text)
    cutter.subset(font)
    return font


def squares(family: str, character: str, has_outline: bool) -> FontBuilder:
    """A font with one character, and a glyph `square` to paint it with."""
    pen = TTGlyphPen(None)
    pen.moveTo((100, 0))
    for corner in ((100, 700), (800, 700), (800, 0)):
        pen.lineTo(corner)
    pen.closePath()
    square, blank = pen.glyph(), TTGlyphPen(None).glyph()
    glyphs = {".notdef": blank, "own": square if has_outline else blank, "square": square}
    font = FontBuilder(1000)
    font.setupGlyphOrder(list(glyphs))
    font.setupCharacterMap({ord(character): "own"})
    font.setupGlyf(glyphs)
    font.setupHorizontalMetrics(dict.fromkeys(glyphs, (900, 100)))
    font.setupHorizontalHeader(ascent=800, descent=-200)
    font.setupNameTable({"familyName": family, "styleName": "Regular"})
    font.setupOS2()
    font.setupPost()
    return font


def coloured(name: str, character: str, version: int, has_outline: bool) -> None:
    font = squares(name, character, has_outline)
    paint = {"Format": 10, "Glyph": "square", "Paint": {"Format": 2, "PaletteIndex": 0, "Alpha": 1.0}}
    font.setupCOLR({"own": paint if version else [("square", 0)]}, version=version)
    font.setupCPAL([[(0.0, 1.0, 0.0, 1.0)]])
    font.save(HERE / f"{name}.ttf")


def main() -> None:
    # Like many variable fonts, it has its thinnest weight as the default.
    inter = cut(SYSTEM / "truetype/inter-vf/Inter-roman.var.ttf", "Hl ")
    instantiateVariableFont(inter, {"wght": (100, 100, 900)}).save(HERE / "variable.ttf")

    # Only the choice of a face tells these apart; only `locl` tells the forms of the other apart.
    collection = TTCollection()
    collection.fonts = [cut(CJK, "直骨。", face) for face in range(5)]
    collection.save(HERE / "regions.ttc")
    cut(CJK, "直骨。", 0, ("locl",)).save(HERE / "locl.otf")

    cut(SYSTEM / "truetype/noto/NotoColorEmoji.ttf", "03 😀♥\ufe0f").save(HERE / "emoji.ttf")
    coloured("colr0-letter", "A", 0, has_outline=True)
    coloured("colr1-letter", "A", 1, has_outline=True)
    coloured("colr1-emoji", "😀", 1, has_outline=False)
    svg = squares("svg-emoji", "😀", has_outline=False)
    svg.font["SVG "] = newTable("SVG ")
    picture = '<svg xmlns="http://www.w3.org/2000/svg"><path id="glyph1" d="M0 0h700v-700z"/></svg>'
    svg.font["SVG "].docList = [SVGDocument(picture, 1, 1, False)]
    svg.save(HERE / "svg-emoji.ttf")


if __name__ == "__main__":
    main()
