"""Flat shapes with smooth edges, in the scene's own units."""

from PIL import Image, ImageChops, ImageColor, ImageDraw, ImageFilter

INK = "#15122b"


def rgba(color, opacity=1.0):
    red, green, blue, alpha = ImageColor.getcolor(color, "RGBA")
    return red, green, blue, round(alpha * opacity)


def mix(one, other, amount):
    parts = (round(a + (b - a) * amount) for a, b in zip(rgba(one), rgba(other)))
    return "#%02x%02x%02x%02x" % tuple(parts)


def pairs(numbers):
    return list(zip(numbers[::2], numbers[1::2]))


def spline(points, closed):
    """A Catmull-Rom curve through the points."""
    count = len(points)
    at = lambda i: points[i % count] if closed else points[min(max(i, 0), count - 1)]
    curve = []
    for i in range(count if closed else count - 1):
        for t in (step / 12 for step in range(13)):
            curve.append(tuple(
                b + 0.5 * t * (c - a + t * (2 * a - 5 * b + 4 * c - d + t * (3 * (b - c) + d - a)))
                for a, b, c, d in zip(at(i - 1), at(i), at(i + 1), at(i + 2))))
    return curve


class Sheet:
    """A picture that is drawn `scale` times too large. Points are given as x, y, x, y..."""

    def __init__(self, width, height, scale, opaque=False):
        self.size, self.scale = (width, height), scale
        self.image = Image.new("RGB" if opaque else "RGBA", (width * scale, height * scale))
        self.draw = ImageDraw.Draw(self.image, "RGBA")

    def _scaled(self, points):
        return [(x * self.scale, y * self.scale) for x, y in points]

    def poly(self, color, *points):
        self.draw.polygon(self._scaled(pairs(points)), rgba(color))

    def blob(self, color, *points):
        self.draw.polygon(self._scaled(spline(pairs(points), True)), rgba(color))

    def rect(self, color, x, y, width, height, radius=0):
        corners = self._scaled([(x, y), (x + width, y + height)])
        radius = max(0, min(radius, width / 2 - 0.4, height / 2 - 0.4))
        self.draw.rounded_rectangle(corners, int(radius * self.scale), rgba(color))

    def oval(self, color, x, y, across, down=None):
        down = down or across
        self.draw.ellipse(self._scaled([(x - across, y - down), (x + across, y + down)]), rgba(color))

    def ring(self, color, width, x, y, across, down=None):
        down = down or across
        box = self._scaled([(x - across, y - down), (x + across, y + down)])
        self.draw.ellipse(box, outline=rgba(color), width=round(width * self.scale))

    def line(self, color, width, *points):
        """A stroke with round ends, curved if it has more than two points."""
        path = spline(pairs(points), False)
        self.draw.line(self._scaled(path), rgba(color), max(1, round(width * self.scale)), "curve")
        for x, y in path if rgba(color)[3] == 255 else []:
            self.oval(color, x, y, width / 2)

    def wash(self, top, bottom, *colors):
        """A band across the sheet that goes through the colours from top to bottom."""
        rows = range(top * self.scale, bottom * self.scale)
        for index, row in enumerate(rows):
            step, amount = divmod(index / len(rows) * (len(colors) - 1), 1)
            color = mix(colors[int(step)], colors[int(step) + 1], amount)
            self.draw.line([(0, row), (self.image.width, row)], rgba(color))

    def glow(self, color, strength, x, y, across, down=None):
        """Light that is added to what is there."""
        size = (round(2 * across * self.scale), round(2 * (down or across) * self.scale))
        falloff = Image.radial_gradient("L").point(lambda v: 255 * strength * max(0, 1 - v / 180) ** 2)
        light = Image.new("RGB", size)
        light.paste(rgba(color)[:3], mask=falloff.resize(size, Image.BILINEAR))
        left, top = round(x * self.scale - size[0] / 2), round(y * self.scale - size[1] / 2)
        box = (left, top, left + size[0], top + size[1])
        self.image.paste(ImageChops.screen(self.image.crop(box), light), box)

    def inked(self, width=1.1):
        """Gives a cut-out a lit side, a shaded side and an outline."""
        shape = self.image.getchannel("A")
        for color, opacity, x, y in [("#2a1c5a", 0.3, -5, -1), ("#ffe9c4", 0.3, 1.3, 1.3)]:
            moved = ImageChops.offset(shape, round(x * self.scale), round(y * self.scale))
            edge = ImageChops.subtract(shape, moved).point(lambda v: v * opacity)
            self.image.paste(rgba(color), mask=edge)
        self.image.putalpha(shape)
        spread = shape.filter(ImageFilter.GaussianBlur(width * self.scale * 0.6))
        outline = Image.new("RGBA", shape.size, INK)
        outline.putalpha(spread.point(lambda v: 255 if v > 12 else 0))
        self.image = Image.alpha_composite(outline, self.image)
        self.draw = ImageDraw.Draw(self.image, "RGBA")
        return self

    def picture(self, pixels_per_unit, area=None):
        x, y, width, height = area or (0, 0, *self.size)
        part = self.image.crop([round(v * self.scale) for v in (x, y, x + width, y + height)])
        return part.resize((round(width * pixels_per_unit), round(height * pixels_per_unit)), Image.BOX)
