/** The running sums behind variance and correlation, updated in Spark's order of operations so that every digit agrees. */

export interface Moments {
  n: number;
  meanX: number;
  meanY: number;
  /** Sums of powers of the deviations of x. */
  m2: number;
  m3: number;
  m4: number;
  /** Sums of products of deviations, as correlation accumulates them. */
  xx: number;
  yy: number;
  xy: number;
}

const NONE: Moments = { n: 0, meanX: 0, meanY: 0, m2: 0, m3: 0, m4: 0, xx: 0, yy: 0, xy: 0 };

function gathered(xs: number[], ys: number[]): Moments {
  const m = { ...NONE };
  for (const [i, x] of xs.entries()) {
    const [dx, dy] = [x - m.meanX, ys[i] - m.meanY];
    const step = dx / ++m.n;
    m.meanX += step;
    m.meanY += dy / m.n;
    const [dx2, step2] = [dx * dx, step * step];
    m.m2 += dx * (dx - step);
    m.m3 = m.m3 - 3 * step * m.m2 + dx * (dx2 - step2);
    m.m4 = m.m4 - 4 * step * m.m3 - 6 * step2 * m.m2 + dx * (dx * dx2 - step * step2);
    m.xx += dx * (x - m.meanX);
    m.yy += dy * (ys[i] - m.meanY);
    m.xy += dx * (ys[i] - m.meanY);
  }
  return m;
}

function merged(a: Moments, b: Moments): Moments {
  const n = a.n + b.n;
  const [dx, dy] = [b.meanX - a.meanX, b.meanY - a.meanY];
  const [step, stepY] = [dx / n, dy / n];
  return {
    n,
    meanX: a.meanX + step * b.n,
    meanY: a.meanY + stepY * b.n,
    m2: a.m2 + b.m2 + dx * step * a.n * b.n,
    m3: a.m3 + b.m3 + step * step * dx * a.n * b.n * (a.n - b.n) + 3 * step * (a.n * b.m2 - b.n * a.m2),
    m4:
      a.m4 +
      b.m4 +
      step * step * step * dx * a.n * b.n * (a.n * a.n - a.n * b.n + b.n * b.n) +
      6 * step * step * (a.n * a.n * b.m2 + b.n * b.n * a.m2) +
      4 * step * (a.n * b.m3 - b.n * a.m3),
    xx: a.xx + b.xx + dx * step * a.n * b.n,
    yy: a.yy + b.yy + dy * stepY * a.n * b.n,
    xy: a.xy + b.xy + dx * stepY * a.n * b.n,
  };
}

/**
 * With only one variable, `ys` may be empty. Each stage of Spark's merges its sums into empty
 * ones, which can move a mean's last digit. A group that is not in `parts` has one such stage.
 */
export function momentsOf(xs: number[], ys: number[], parts?: [start: number, end: number][]): Moments {
  const whole = parts
    ? parts.map((run) => merged(NONE, gathered(xs.slice(...run), ys.slice(...run)))).reduce(merged, NONE)
    : gathered(xs, ys);
  return merged(NONE, whole);
}
