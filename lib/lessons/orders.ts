/** Fictional order files from a seed, with the answers that loading them must give. */
import { sha256 } from "@noble/hashes/sha2.js";
import { bytesToHex } from "@noble/hashes/utils.js";
import { encodeText } from "@/lib/common/text";

export interface OrderOptions {
  /** The same seed and options always give the same file. */
  seed: string;
  /** Defaults to a number from the seed, so that two files are unlikely to share an order. */
  firstId?: number;
  /** Defaults to between 3 and 6. */
  rows?: number;
  /** Rows with a value that does not fit its column, and so is rescued. */
  faults?: number;
  /** Rows with an empty quantity or price, which is null and is not rescued. */
  blanks?: number;
  /** Adds a `channel` column. */
  newColumn?: boolean;
}

/** The answers assume `order_id INT, store STRING, quantity INT, unit_price DECIMAL(10,2)` with rescue on. */
export interface OrderFile {
  name: string;
  csv: string;
  rows: number;
  /** Rows whose `_rescued_data` is not null: all of them, when there is a new column. */
  rescued: number;
  /** `sum(quantity * unit_price)`, with two decimals. */
  revenue: string;
}

const HEADER = ["order_id", "store", "quantity", "unit_price"];
const STORES = ["NORTH", "SOUTH", "EAST", "WEST"];
const CHANNELS = ["web", "app", "phone"];
const MISFITS = {
  quantity: ["three", "a dozen", "half", "some", "n/a"],
  unit_price: ["tbd", "free", "on request", "voucher", "n/a"],
};

export function generateOrders(options: OrderOptions): OrderFile {
  const { seed, faults = 0, blanks = 0, newColumn = false } = options;
  const draw = seededDraws(seed);
  const rows = Math.max(options.rows ?? draw.between(3, 6), faults + blanks);
  const firstId = options.firstId ?? draw.between(1000, 99_999) * 10;
  const flaws = draw.shuffle(
    Array.from({ length: rows }, (_, row) => (row < faults ? "misfit" : row < faults + blanks ? "blank" : "none")),
  );

  let revenueCents = 0;
  const lines = flaws.map((flaw, row) => {
    const quantity = draw.between(1, 5);
    const priceCents = draw.between(2, 24) * 50;
    const values = { quantity: String(quantity), unit_price: formatCents(priceCents) };
    if (flaw === "none") {
      revenueCents += quantity * priceCents;
    } else {
      const column = draw.pick(["quantity", "unit_price"] as const);
      values[column] = flaw === "blank" ? "" : draw.pick(MISFITS[column]);
    }
    const extra = newColumn ? [draw.pick(CHANNELS)] : [];
    return [firstId + row, draw.pick(STORES), values.quantity, values.unit_price, ...extra].join(",");
  });

  const header = (newColumn ? [...HEADER, "channel"] : HEADER).join(",");
  return {
    name: `orders_${bytesToHex(sha256(encodeText(seed))).slice(0, 8)}.csv`,
    csv: `${[header, ...lines].join("\n")}\n`,
    rows,
    rescued: newColumn ? rows : faults,
    revenue: formatCents(revenueCents),
  };
}

/** A file short enough to work out by hand, in which the seed also picks the faults. */
export function practiceOrders(seed: string): OrderFile {
  const draw = seededDraws(`faults of ${seed}`);
  return generateOrders({ seed, rows: draw.between(4, 6), faults: draw.between(1, 2), blanks: draw.between(0, 1) });
}

const formatCents = (cents: number): string => (cents / 100).toFixed(2);

interface Draws {
  between(low: number, high: number): number;
  pick<Item>(items: readonly Item[]): Item;
  shuffle<Item>(items: Item[]): Item[];
}

/** Marks are recomputed from a seed on another computer, so the sequence must never change. */
function seededDraws(seed: string): Draws {
  let count = 0;
  const next = (): number => new DataView(sha256(encodeText(`${count++}:${seed}`)).buffer).getUint32(0);
  const between = (low: number, high: number): number => low + (next() % (high - low + 1));
  return {
    between,
    pick: (items) => items[between(0, items.length - 1)],
    shuffle: (items) =>
      items
        .map((item) => ({ item, rank: next() }))
        .sort((a, b) => a.rank - b.rank)
        .map(({ item }) => item),
  };
}
