"""The results as an SVG bar chart."""

from html import escape

from bench.report import Report

WIDTH = 800
LEFT = 170
LONGEST_BAR = 480
BAR = 13
ROW = 2 * BAR + 12
TOP = 64
SIDES = {"stock": ("Stock Pig", "#9aa5b1"), "ours": ("With Pigiron", "#c2410c")}


def text(x: float, y: float, content: str, attributes: str = "") -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}" {attributes}>{escape(content)}</text>'


def bar(x: float, y: float, width: float, colour: str) -> str:
    return f'<rect x="{x:.0f}" y="{y:.0f}" width="{width:.1f}" height="{BAR - 1}" fill="{colour}"/>'


def svg(report: Report, title: str) -> str | None:
    """None if no workload ran on both sides."""
    results = [result for result in report.results if report.speedup(result)]
    if not results:
        return None
    longest = max(report.seconds(result, side) for result in results for side in SIDES)
    shapes = ['<rect width="100%" height="100%" fill="white"/>']
    shapes.append(text(12, 22, title, 'font-size="14" font-weight="bold"'))
    for place, (label, colour) in enumerate(SIDES.values()):
        x = LEFT + 110 * place
        shapes += [bar(x, 36, BAR, colour), text(x + BAR + 5, 46, label)]
    for row, result in enumerate(results):
        top = TOP + row * ROW
        shapes.append(text(LEFT - 8, top + BAR + 4, result.workload.name, 'text-anchor="end"'))
        for place, (side, (_, colour)) in enumerate(SIDES.items()):
            seconds = report.seconds(result, side)
            y, width = top + place * BAR, LONGEST_BAR * seconds / longest
            ratio = f" ({report.speedup(result):.1f}×)" if side == "ours" else ""
            shapes.append(bar(LEFT, y, width, colour))
            shapes.append(text(LEFT + width + 5, y + BAR - 3, f"{seconds:.1f} s{ratio}"))
    size = f'width="{WIDTH}" height="{TOP + len(results) * ROW}"'
    style = 'font-family="sans-serif" font-size="12" fill="#1f2933"'
    opening = f'<svg xmlns="http://www.w3.org/2000/svg" {size} {style}>'
    return "\n".join([opening, *shapes, "</svg>", ""])
