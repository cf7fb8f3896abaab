"""A bar chart, as SVG."""

from html import escape
from math import ceil

ROW, LEFT, TOP, WIDTH = 15, 190, 46, 480
LONGEST = 6


def bars(title: str, ratios: dict[str, float]) -> str:
    """Bars past `LONGEST` are cut short, and their labels tell the rest."""
    most = min(LONGEST, ceil(max(ratios.values())))
    bottom = TOP + ROW * len(ratios)

    def text(x: float, y: float, anchor: str, words: str) -> str:
        return f'<text x="{x:.0f}" y="{y:.0f}" text-anchor="{anchor}">{escape(words)}</text>'

    shapes = ['<rect width="100%" height="100%" fill="white"/>', text(LEFT, 18, "start", title)]
    for tick in range(1, most + 1):
        x, colour = LEFT + WIDTH * tick / most, "#c33" if tick == 1 else "#ddd"
        shapes.append(f'<path d="M{x:.0f} {TOP - 4}V{bottom}" stroke="{colour}"/>')
        shapes.append(text(x, TOP - 8, "middle", f"{tick}x"))
    for row, (name, ratio) in enumerate(sorted(ratios.items(), key=lambda item: -item[1])):
        y, width = TOP + ROW * row, WIDTH * min(ratio, most) / most
        size = f'width="{width:.0f}" height="{ROW - 4}"'
        shapes.append(f'<rect x="{LEFT}" y="{y}" {size} fill="#37a" opacity=".85"/>')
        shapes.append(text(LEFT - 6, y + 10, "end", name))
        shapes.append(text(LEFT + width + 4, y + 10, "start", f"{ratio:.1f}"))
    size = f'width="{LEFT + WIDTH + 40}" height="{bottom + 10}"'
    head = (
        f'<svg xmlns="http://www.w3.org/2000/svg" {size} font-family="sans-serif" font-size="11">'
    )
    return "\n".join([head, *shapes, "</svg>\n"])
