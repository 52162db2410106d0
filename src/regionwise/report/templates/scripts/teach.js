// Regions from strokes. It repeats regions/strokes.py, where the model is explained.
//
// `examples` and `start` give each place a class, or -1. Matrices are arrays of rows.

import { payload, remembered, unpack } from "blobs";
import { n } from "places";

const given = payload.brush;

export const loadSpace = remembered(async () => {
  const [[size, width], steps] = [given.shape, await unpack(given.points)];
  const values = new Float64Array(size * width);
  for (let i = 0; i < steps.length; i++) {
    values[(i % size) * width + Math.floor(i / size)] = (steps[i] + given.least) * given.step;
  }
  const points = Array.from({ length: size }, (_, i) => values.subarray(i * width, (i + 1) * width));
  return { points, rows: await unpack(given.rows) };
});

const zeros = (length) => new Float64Array(length);
const oneHot = (code, length) => zeros(length).fill(1, Math.max(code, 0), code + 1);
const everyNth = (items, most) => items.filter((_, i) => i % (1 + Math.floor(items.length / most)) === 0);
const plus = (first, second, sign = 1) => first.map((value, i) => value + sign * second[i]);

function squaredGap(first, second) {
  let sum = 0;
  for (let i = 0; i < first.length; i++) sum += (first[i] - second[i]) * (first[i] - second[i]);
  return sum;
}

function kernel(point, centres) {
  const row = zeros(centres.length);
  for (let j = 0; j < row.length; j++) row[j] = Math.exp(-Math.sqrt(squaredGap(point, centres[j])));
  return row;
}

/** A row times a matrix that has `width` columns. */
function times(row, matrix, width) {
  const sums = zeros(width);
  for (let j = 0; j < row.length; j++) {
    const own = matrix[j];
    for (let k = 0; k < width; k++) sums[k] += row[j] * own[k];
  }
  return sums;
}

function largest(values) {
  let best = 0;
  for (let k = 1; k < values.length; k++) if (values[k] > values[best]) best = k;
  return best;
}

/** For a positive definite matrix plus a diagonal: a function that solves it for a matrix, by Cholesky's method. */
function solver(matrix, diagonal) {
  const lower = matrix.map((row) => zeros(row.length));
  lower.forEach((row, i) => {
    for (let j = 0; j <= i; j++) {
      let sum = matrix[i][j] + (i === j ? diagonal(i) : 0);
      for (let k = 0; k < j; k++) sum -= row[k] * lower[j][k];
      row[j] = i === j ? Math.sqrt(sum) : sum / lower[j][j];
    }
  });
  return (right) => {
    const found = right.map((row) => Float64Array.from(row));
    const eliminate = (i, from, to, factor) => {
      for (let k = 0; k < found[i].length; k++) {
        for (let j = from; j < to; j++) found[i][k] -= factor(j) * found[j][k];
        found[i][k] /= lower[i][i];
      }
    };
    for (let i = 0; i < found.length; i++) eliminate(i, 0, i, (j) => lower[i][j]);
    for (let i = found.length - 1; i >= 0; i--) eliminate(i, i + 1, found.length, (j) => lower[j][i]);
    return found;
  };
}

function examplesAmongPoints({ points, rows }, examples) {
  const classes = new Int32Array(points.length).fill(-1);
  for (let i = 0; i < n; i++) {
    if (examples[i] >= 0) classes[rows[i]] = [-1, examples[i]].includes(classes[rows[i]]) ? examples[i] : -2;
  }
  const all = everyNth(
    [...classes.keys()].filter((row) => classes[row] >= 0),
    given.most_points,
  );
  if (all.length <= given.most_examples) return [all, classes];
  const gaps = all.map(() => Infinity);
  const chosen = Array.from({ length: given.most_examples }, () => {
    const farthest = all[largest(gaps)];
    all.forEach((row, i) => {
      if (classes[row] === classes[farthest]) gaps[i] = Math.min(gaps[i], squaredGap(points[row], points[farthest]));
    });
    return farthest;
  });
  return [chosen, classes];
}

/** A function that gives a point's probability of each class. */
function discriminants(points, members, length) {
  const width = points[0].length;
  const [sizes, means, covariance] = [
    zeros(length),
    ...[length, width].map((own) => Array.from({ length: own }, () => zeros(width))),
  ];
  for (const own of members) sizes[own]++;
  points.forEach((point, i) => {
    for (let a = 0; a < width; a++) means[members[i]][a] += point[a] / sizes[members[i]];
  });
  points.forEach((point, i) => {
    const within = plus(point, means[members[i]], -1);
    for (let a = 0; a < width; a++)
      for (let b = 0; b < width; b++) covariance[a][b] += (within[a] * within[b]) / points.length;
  });
  const ridge = (given.ridge * covariance.reduce((sum, row, a) => sum + row[a], 0)) / width + given.step ** 4;
  const slopes = solver(
    covariance,
    () => ridge,
  )(covariance.map((_, a) => means.map((mean) => mean[a] / given.temperature)));
  const offsets = sizes.map((size, k) => (size ? -times(means[k], slopes, length)[k] / 2 : -Infinity));
  return (point) => {
    const odds = plus(times(point, slopes, length), offsets);
    const top = odds[largest(odds)];
    const weights = odds.map((own) => Math.exp(own - top));
    const total = weights.reduce((sum, own) => sum + own);
    return weights.map((own) => own / total);
  };
}

function selfTrained(points, centres, classes, length) {
  const sample = [...centres, ...everyNth(points, given.most_points)];
  const [similar, targets] = [sample.map((point) => kernel(point, centres)), classes.map((own) => oneHot(own, length))];
  const solve = solver(similar.slice(0, centres.length), () => given.noise);
  let [trend, weights] = [() => zeros(length), solve(targets)];
  for (let round = 0; round < given.rounds; round++) {
    const members = sample.map(
      (point, i) => classes[i] ?? largest(plus(trend(point), times(similar[i], weights, length))),
    );
    trend = discriminants(sample, members, length);
    weights = solve(targets.map((target, i) => plus(target, trend(centres[i]), -1)));
  }
  return (point) => plus(trend(point), times(kernel(point, centres), weights, length));
}

function corrected({ points, rows }, known, classes, start, length) {
  const [before, sizes] = [new Map(known.map((row) => [row, zeros(length)])), zeros(points.length)];
  for (let i = 0; i < n; i++) {
    sizes[rows[i]]++;
    if (classes[rows[i]] >= 0 && start[i] >= 0 && before.has(rows[i])) before.get(rows[i])[start[i]]++;
  }
  const anchors = everyNth([...points.keys()], given.anchors).filter((row) => !before.has(row));
  const centres = [...known, ...anchors].map((row) => points[row]);
  const changes = known.map((row) => plus(oneHot(classes[row], length), before.get(row), -1 / sizes[row]));
  const solve = solver(
    centres.map((point) => kernel(point, centres)),
    (i) => (i < known.length ? given.noise : given.anchor_noise),
  );
  const weights = solve([...changes, ...anchors.map(() => zeros(length))]);
  return (point) => times(kernel(point, centres), weights, length);
}

/** A function that gives a place's class, and how far its score leads, as if the place had no example. */
export function fit(space, examples, start, length) {
  const { points, rows } = space;
  const [known, classes] = examplesAmongPoints(space, examples);
  const scoresAt = start
    ? corrected(space, known, classes, start, length)
    : selfTrained(
        points,
        known.map((row) => points[row]),
        known.map((row) => classes[row]),
        length,
      );
  const isUsed = new Uint8Array(length);
  for (const own of start ? [examples, start] : [examples])
    for (let i = 0; i < n; i++) if (own[i] >= 0) isUsed[own[i]] = 1;
  const remembers = Array.from(points, () => null);
  const found = { code: 0, lead: 0 };
  return (place) => {
    remembers[rows[place]] ??= scoresAt(points[rows[place]]);
    const scores = remembers[rows[place]];
    let [first, second] = [-Infinity, -Infinity];
    for (let k = 0; k < length; k++) {
      if (!isUsed[k]) continue;
      const score = scores[k] + (start?.[place] === k ? 1 : 0);
      second = Math.max(second, Math.min(first, score));
      if (score > first) [first, found.code] = [score, k];
    }
    found.lead = first - second;
    return found;
  };
}

/** Each place's class, and its confidence in per cent. */
export async function extend(examples, start, length) {
  const predict = fit(await loadSpace(), examples, start, length);
  const [codes, confidence] = [new Uint16Array(n), new Uint8ClampedArray(n)];
  for (let i = 0; i < n; i++) {
    const { code, lead } = predict(i);
    codes[i] = examples[i] >= 0 ? examples[i] : code;
    confidence[i] = examples[i] >= 0 ? 100 : 100 / (1 + Math.exp(-given.log_odds * lead));
  }
  return { codes, confidence };
}
