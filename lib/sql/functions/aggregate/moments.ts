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

/** With only one variable, `ys` may be empty. */
export function momentsOf(xs: number[], ys: number[]): Moments {
  const m: Moments = { n: 0, meanX: 0, meanY: 0, m2: 0, m3: 0, m4: 0, xx: 0, yy: 0, xy: 0 };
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
  // Spark ends by merging the sums into empty ones, which can move a mean's last digit or overflow.
  const m2 = m.m2 + m.meanX * (m.meanX / m.n) * 0;
  return { ...m, m2, meanX: (m.meanX / m.n) * m.n, meanY: (m.meanY / m.n) * m.n };
}
