// The places that a drawn outline holds, or that a stroke touches.

import { extent, n, origin, xs, ys } from "places";

const SIDE = 1024; // of the grid on which an outline is filled
const [OPEN, STROKE, OUTSIDE] = [0, 1, 2];

/** 1 for each place that the outline goes round or shuts in, however often it crosses itself. */
export function inside(polygon) {
  const edges = polygon.map(([x1, y1], i) => ({ x0: polygon.at(i - 1)[0], y0: polygon.at(i - 1)[1], x1, y1 }));
  const [turnsAround, isShutIn] = [winding(edges), enclosure(edges)];
  return new Uint8Array(n).map((_, i) => turnsAround(xs[i], ys[i]) !== 0 || isShutIn(xs[i], ys[i]));
}

/** The places within `radius` of a path. */
export function along(path, radius) {
  const [[left, right], [top, bottom]] = [0, 1].map((axis) => {
    const values = path.map((point) => point[axis]);
    return [Math.min(...values) - radius, Math.max(...values) + radius];
  });
  const isNear = (x, y) =>
    path.some(([x1, y1], j) => {
      const [x0, y0] = path[Math.max(j - 1, 0)];
      const share = ((x - x0) * (x1 - x0) + (y - y0) * (y1 - y0)) / ((x1 - x0) ** 2 + (y1 - y0) ** 2 || 1);
      const t = Math.min(Math.max(share, 0), 1);
      return (x - x0 - t * (x1 - x0)) ** 2 + (y - y0 - t * (y1 - y0)) ** 2 <= radius * radius;
    });
  const found = [];
  for (let i = 0; i < n; i++) {
    if (xs[i] >= left && xs[i] <= right && ys[i] >= top && ys[i] <= bottom && isNear(xs[i], ys[i])) found.push(i);
  }
  return found;
}

/** Edges are sorted into bands, so that a place meets only a few. */
function winding(edges) {
  const band = (y) => Math.min(Math.max(Math.floor((255 * (y - origin[1])) / (extent[1] || 1)), 0), 255);
  const bands = Array.from({ length: 256 }, () => []);
  for (const edge of edges) {
    for (let b = band(Math.min(edge.y0, edge.y1)); b <= band(Math.max(edge.y0, edge.y1)); b++) bands[b].push(edge);
  }
  return (x, y) => {
    let turns = 0;
    for (const { x0, y0, x1, y1 } of bands[band(y)]) {
      if (y0 > y !== y1 > y && x < x0 + ((y - y0) * (x1 - x0)) / (y1 - y0)) turns += Math.sign(y1 - y0);
    }
    return turns;
  };
}

/** Turns in opposite directions cancel, so a flood from the rim finds what else the stroke cuts off. */
function enclosure(edges) {
  const [column, row] = ["x0", "y0"].map((axis) => {
    const values = edges.map((edge) => edge[axis]);
    const [low, high] = [Math.min(...values), Math.max(...values)];
    return (value) => 2 + Math.floor(((SIDE - 5) * (value - low)) / (high - low || 1));
  });
  const grid = new Uint8Array(SIDE * SIDE);
  for (const { x0, y0, x1, y1 } of edges) {
    const [left, top, across, down] = [column(x0), row(y0), column(x1) - column(x0), row(y1) - row(y0)];
    const length = Math.max(Math.abs(across), Math.abs(down), 1);
    for (let t = 0; t <= length; t++) {
      grid[Math.round(top + (down * t) / length) * SIDE + Math.round(left + (across * t) / length)] = STROKE;
    }
  }
  flood(grid);
  const around = [-2, 0, 2].flatMap((down) => [-2, 0, 2].map((across) => down * SIDE + across));
  const isOnGrid = (index) => index >= 2 && index < SIDE - 2;
  return (x, y) => {
    const cell = row(y) * SIDE + column(x);
    if (!isOnGrid(column(x)) || !isOnGrid(row(y))) return false;
    return grid[cell] === OPEN || around.every((by) => grid[cell + by] !== OUTSIDE);
  };
}

function flood(grid) {
  const front = [];
  const reach = (cell) => {
    if (grid[cell] !== OPEN) return;
    grid[cell] = OUTSIDE;
    front.push(cell);
  };
  reach(0);
  while (front.length) {
    const cell = front.pop();
    for (const by of [-1, 1, -SIDE, SIDE]) reach(cell + by);
  }
}
