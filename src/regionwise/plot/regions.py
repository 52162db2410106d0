"""The regions and their outlines, over the tissue image where there is one."""

from matplotlib.figure import Figure

from regionwise.io.geojson import read_outlines
from regionwise.io.stored import read_part
from regionwise.io.tsv import read_tsv
from regionwise.names import region_order
from regionwise.palette import colours
from regionwise.plot.maps import (
    TissueImage,
    category_map,
    draw_image,
    draw_outlines,
    height_for,
    paint,
    places,
    value_map,
)
from regionwise.plot.style import panels


def draw(regions: str, outlines: str, prepared: str) -> Figure:
    table, borders = read_tsv(regions), read_outlines(outlines)
    image, xy = TissueImage.from_uns(read_part(prepared, "uns")), places(table)
    extras = [name for name in ("confidence", "label") if name in table]
    n = 1 + bool(image) + len(extras)
    figure, axes = panels(n, 2 if n == 4 else 3, 5.2, height_for(xy, 3.5))

    ax = axes.pop(0)
    category_map(ax, xy, table["region"])
    draw_outlines(ax, borders)
    ax.set_title("Regions")
    if image:
        ax = axes.pop(0)
        paint(ax, xy, 0 * xy.repeat(2, axis=1))  # nothing visible: it frames the same area
        draw_image(ax, image)
        draw_outlines(ax, borders, colours(region_order(table["region"])))
        ax.set_title("Outlines on the tissue image")
    if "confidence" in extras:
        ax, scored = axes.pop(0), table.dropna(subset="confidence")
        value_map(ax, places(scored), scored["confidence"].to_numpy(), "confidence", (0, 1))
        ax.set_title("Confidence")
    if "label" in extras:
        ax, labels = axes.pop(0), table["label"].replace("", "no label")
        palette = colours(sorted(set(labels) - {"no label"})) | {"no label": "#EBEBEB"}
        category_map(ax, xy, labels, palette=palette)
        ax.set_title("Supplied labels, unseen by the method")
    return figure
