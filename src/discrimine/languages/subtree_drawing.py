"""Drawing a small tree as SVG."""

from xml.etree import ElementTree

FONT_SIZE = 12
LETTER_WIDTH = 0.62 * FONT_SIZE
"""That of common monospaced fonts, rounded up."""
GAP, ROW_HEIGHT, MARGIN = 12, 32, 4
INK, LINE = "#1f2933", "#7b8794"


def draw_tree(labels: list[str], depths: list[int], title: str) -> str:
    """Draw the tree whose nodes, in preorder, have these labels and depths. The root is at the top."""
    children: list[list[int]] = [[] for _ in labels]
    path: list[int] = []
    for node, depth in enumerate(depths):
        if depth:
            children[path[depth - 1]].append(node)
        path[depth:] = [node]
    across, width = _place(labels, children)
    down = [MARGIN + FONT_SIZE + depth * ROW_HEIGHT for depth in depths]
    height = max(down) + 2 * MARGIN
    picture = ElementTree.Element("svg", xmlns="http://www.w3.org/2000/svg", role="img")
    picture.attrib.update(width=f"{width:.0f}", height=str(height), viewBox=f"0 0 {width:.0f} {height}")
    ElementTree.SubElement(picture, "title").text = _printable(title)
    edges = "".join(
        f"M{across[node]:.1f} {down[node] + 5}L{across[child]:.1f} {down[child] - FONT_SIZE}"
        for node, below in enumerate(children)
        for child in below
    )
    ElementTree.SubElement(picture, "path", d=edges, stroke=LINE, fill="none")
    font = {"font-family": "ui-monospace, monospace", "font-size": str(FONT_SIZE), "text-anchor": "middle"}
    texts = ElementTree.SubElement(picture, "g", font, fill=INK)
    for label, x, y in zip(labels, across, down, strict=True):
        ElementTree.SubElement(texts, "text", x=f"{x:.1f}", y=str(y)).text = _printable(label)
    return ElementTree.tostring(picture, encoding="unicode")


def _place(labels: list[str], children: list[list[int]]) -> tuple[list[float], float]:
    """Each node's centre, and the whole width. A subtree has a strip to itself, so no labels overlap."""
    own = [len(label) * LETTER_WIDTH + GAP for label in labels]
    strip, centre, offset = own.copy(), [width / 2 for width in own], [0.0] * len(labels)
    for node in reversed(range(len(labels))):
        if below := children[node]:
            used = 0.0
            for child in below:
                offset[child], used = used, used + strip[child]
            middle = sum(offset[child] + centre[child] for child in (below[0], below[-1])) / 2
            centre[node] = max(middle, own[node] / 2)
            for child in below:
                offset[child] += centre[node] - middle
            strip[node] = max(used + centre[node] - middle, centre[node] + own[node] / 2)
    for node, below in enumerate(children):
        for child in below:
            offset[child] += offset[node]
    return [left + middle for left, middle in zip(offset, centre, strict=True)], strip[0]


def _printable(text: str) -> str:
    """XML has no way to write most control characters."""
    return "".join(letter if letter.isprintable() else "\ufffd" for letter in text)
