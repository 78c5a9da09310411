/** The Greenwald-Khanna summary behind `percentile_approx`, filled and thinned at the moments when Spark does so. */

interface Sample {
  value: number;
  /** Its position among the input. */
  index: number;
  /** How many values it stands for. */
  weight: number;
  /** How far its rank may lie above the total of the weights up to it. */
  slack: number;
}

const BATCH_SIZE = 50_000;
const MAX_SAMPLES = 10_000;

/** NaN is the largest, and -0.0 comes before 0.0. */
const tieRank = (value: number): number => Number(Number.isNaN(value)) - Number(Object.is(value, -0));

const ascending = (a: Sample, b: Sample): number => a.value - b.value || tieRank(a.value) - tieRank(b.value);

function withBatch(samples: Sample[], values: number[], start: number, error: number): Sample[] {
  const batch = values
    .slice(start, start + BATCH_SIZE)
    .map((value, i) => ({ value, index: start + i, weight: 1, slack: 0 }))
    .sort(ascending);
  const merged = [...samples, ...batch].sort(ascending);
  for (const [i, sample] of batch.entries()) {
    const isAtEnd = sample === merged[0] || sample === merged.at(-1);
    if (!isAtEnd) sample.slack = Math.floor(2 * error * (start + i + 1));
  }
  return merged;
}

/** Folds samples into the next larger one, as long as its rank stays certain enough. The smallest always stays. */
function thinned(samples: Sample[], tolerance: number): Sample[] {
  const kept: Sample[] = [];
  for (const sample of samples.slice(1).reverse()) {
    const larger = kept.at(-1);
    if (larger && sample.weight + larger.weight + larger.slack < tolerance) larger.weight += sample.weight;
    else kept.push(sample);
  }
  return [samples[0], ...kept.reverse()];
}

function summaryOf(values: number[], error: number): Sample[] {
  let samples: Sample[] = [];
  for (let start = 0; start < values.length; start += BATCH_SIZE) {
    samples = withBatch(samples, values, start, error);
    const count = start + BATCH_SIZE;
    if (count < values.length && samples.length >= MAX_SAMPLES) samples = thinned(samples, 2 * error * count);
  }
  return thinned(samples, 2 * error * values.length);
}

/** For each share, the position in `values` of the one that Spark picks. */
export function approximateQuantiles(values: number[], shares: number[], accuracy: number): number[] {
  const error = 1 / accuracy;
  const samples = summaryOf(values, error);
  const allowed = Math.floor(samples.reduce((most, { weight, slack }) => Math.max(most, weight + slack), 0) / 2);
  const largest = samples[samples.length - 1];
  return shares.map((share) => {
    if (share <= error) return samples[0].index;
    if (share >= 1 - error) return largest.index;
    const rank = Math.ceil(share * values.length);
    let leastRank = 0;
    for (const { weight, slack, index } of samples) {
      leastRank += weight;
      if (leastRank + slack - allowed <= rank && rank <= leastRank + allowed) return index;
    }
    return largest.index;
  });
}
