"use strict";
const payload = JSON.parse(document.getElementById("payload").textContent);

(() => {
  const data = payload.map;
  const [canvas, select, denoised, opacity, legend, tooltip] =
    ["map", "layer", "denoised", "opacity", "legend", "tooltip"].map((id) => document.getElementById(id));
  const context = canvas.getContext("2d");
  const dots = document.createElement("canvas");
  const image = new Image();
  const view = { scale: 1, x: 0, y: 0 };
  const unpacked = new Map();

  function unpack(text, wide) {
    if (!unpacked.has(text)) {
      const binary = atob(text);
      const bytes = new Uint8Array(binary.length).map((_, i) => binary.charCodeAt(i));
      unpacked.set(text, wide ? new Uint16Array(bytes.buffer) : bytes);
    }
    return unpacked.get(text);
  }

  const xy = Float64Array.from(unpack(data.xy, true), (value, i) => data.origin[i % 2] + value * data.step);
  const count = xy.length / 2;
  const layer = () => data.layers[select.selectedIndex];
  const codes = (shown) => unpack((denoised.checked && shown.denoised) || shown.measured, shown.wide);

  function fit() {
    canvas.width = dots.width = Math.round(canvas.clientWidth * devicePixelRatio);
    canvas.height = dots.height = Math.round(canvas.clientHeight * devicePixelRatio);
    const size = [0, 0];
    xy.forEach((value, i) => { size[i % 2] = Math.max(size[i % 2], value - data.origin[i % 2]); });
    const margin = 3 * data.spacing;
    view.scale = Math.min(canvas.width / (size[0] + margin), canvas.height / (size[1] + margin));
    view.x = canvas.width / 2 - (data.origin[0] + size[0] / 2) * view.scale;
    view.y = canvas.height / 2 - (data.origin[1] + size[1] / 2) * view.scale;
    redraw();
  }

  // Spots go straight into a pixel buffer, which stays quick for half a million of them.
  function paintSpots() {
    const { width, height } = dots;
    const frame = new ImageData(width, height);
    const pixels = new Uint32Array(frame.data.buffer);
    const inks = (layer().colours || data.ramp).map((hex) => parseInt("ff" + hex.match(/\w\w/g).reverse().join(""), 16));
    const values = codes(layer());
    const solid = data.square || data.spacing * view.scale < 5;
    const radius = Math.max(data.spacing * view.scale * (solid ? 0.51 : 0.45), 0.5);
    for (let i = 0; i < count; i++) {
      const x = xy[2 * i] * view.scale + view.x;
      const y = xy[2 * i + 1] * view.scale + view.y;
      for (let row = Math.max(Math.round(y - radius), 0); row < Math.min(Math.round(y + radius), height); row++) {
        const half = solid ? radius : Math.sqrt(Math.max(radius ** 2 - (row + 0.5 - y) ** 2, 0));
        const left = Math.max(Math.round(x - half), 0);
        const right = Math.min(Math.round(x + half), width);
        if (left < right) pixels.fill(inks[values[i]], row * width + left, row * width + right);
      }
    }
    dots.getContext("2d").putImageData(frame, 0, 0);
  }

  function showScale() {
    const perPixel = data.microns * devicePixelRatio / view.scale;
    const decade = 10 ** Math.floor(Math.log10(150 * perPixel));
    const length = decade * [5, 2, 1].find((n) => n * decade <= 150 * perPixel);
    const textContent = length >= 1000 ? `${length / 1000} mm` : `${Number(length.toPrecision(1))} µm`;
    Object.assign(document.getElementById("scale"), { hidden: false, textContent }).style.width = `${length / perPixel}px`;
  }

  let pending = false;
  function redraw() {
    if (pending) return;
    pending = true;
    requestAnimationFrame(() => {
      pending = false;
      paintSpots();
      if (data.microns) showScale();
      context.globalAlpha = 1;
      context.clearRect(0, 0, canvas.width, canvas.height);
      if (image.naturalWidth) context.drawImage(image, view.x, view.y, ...data.image.size.map((side) => side * view.scale));
      context.globalAlpha = Number(opacity.value);
      context.drawImage(dots, 0, 0);
    });
  }

  function element(tag, className, ...children) {
    const made = Object.assign(document.createElement(tag), { className });
    made.append(...children);
    return made;
  }

  function showLayer() {
    const shown = layer();
    denoised.disabled = !shown.denoised;
    if (shown.names) {
      legend.replaceChildren(...shown.names.map((name, i) => {
        const swatch = element("span", "swatch");
        swatch.style.background = shown.colours[i];
        return element("div", "", swatch, name);
      }));
    } else {
      const ramp = element("div", "ramp");
      ramp.style.background = `linear-gradient(to right, ${data.ramp.join(",")})`;
      const ends = shown.limits.map((end) => element("span", "", end.toPrecision(2)));
      legend.replaceChildren(shown.unit, ramp, element("div", "ends", ...ends));
    }
    redraw();
  }

  function describe(shown, spot) {
    const code = codes(shown)[spot];
    if (shown.names) return `${shown.title}: ${shown.names[code]}`;
    const [low, high] = shown.limits;
    // Values beyond the colour scale were stored as its ends.
    const bound = !shown.unit ? "" : code === 255 ? "at least " : code === 0 && low > 0 ? "at most " : "";
    return `${shown.title}: ${bound}${(low + (high - low) * code / 255).toPrecision(2)}`;
  }

  function hover(event) {
    const x = (event.offsetX * devicePixelRatio - view.x) / view.scale;
    const y = (event.offsetY * devicePixelRatio - view.y) / view.scale;
    let nearest = -1;
    let least = (0.75 * data.spacing) ** 2;
    for (let i = 0; i < count; i++) {
      const squared = (xy[2 * i] - x) ** 2 + (xy[2 * i + 1] - y) ** 2;
      if (squared < least) [nearest, least] = [i, squared];
    }
    tooltip.hidden = nearest < 0;
    if (tooltip.hidden) return;
    const name = data.ids ? data.ids[nearest] : `x ${xy[2 * nearest].toFixed(0)}, y ${xy[2 * nearest + 1].toFixed(0)}`;
    const shown = new Set([data.layers[0], ...data.layers.filter((other) => other.title === "Confidence"), layer()]);
    tooltip.textContent = [name, ...[...shown].map((each) => describe(each, nearest))].join("\n");
    Object.assign(tooltip.style, { left: `${event.offsetX + 14}px`, top: `${event.offsetY + 14}px` });
  }

  canvas.addEventListener("wheel", (event) => {
    event.preventDefault();
    const factor = event.deltaY < 0 ? 1.25 : 0.8;
    view.x += (event.offsetX * devicePixelRatio - view.x) * (1 - factor);
    view.y += (event.offsetY * devicePixelRatio - view.y) * (1 - factor);
    view.scale *= factor;
    redraw();
  }, { passive: false });
  canvas.addEventListener("pointermove", (event) => {
    if (!event.buttons) return hover(event);
    view.x += event.movementX * devicePixelRatio;
    view.y += event.movementY * devicePixelRatio;
    tooltip.hidden = true;
    redraw();
  });
  canvas.addEventListener("pointerleave", () => { tooltip.hidden = true; });
  select.addEventListener("change", showLayer);
  denoised.addEventListener("change", redraw);
  opacity.addEventListener("input", redraw);
  document.getElementById("reset").addEventListener("click", fit);
  addEventListener("resize", fit);

  select.append(...data.layers.map((each) => new Option(each.title)));
  opacity.value = data.image ? 0.9 : 1;
  if (data.image) Object.assign(image, { onload: redraw, src: data.image.source });
  showLayer();
  fit();
})();
