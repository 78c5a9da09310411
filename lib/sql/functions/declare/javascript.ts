/**
 * Functions that run in JavaScript, for rules that DuckDB's SQL cannot express. DuckDB passes only
 * text, integers and doubles, so other values travel as one of those. All of them go through three
 * DuckDB functions, one for each result type, so that start-up does not grow with their number.
 */
import { bytesToHex, hexToBytes } from "@noble/hashes/utils.js";
import type { Database } from "../../runtime/database";
import { asDouble, asInt, asLong, asText } from "./sql";

interface Carried {
  string: string;
  int: number;
  double: number;
  boolean: boolean;
  long: bigint;
  /** Days since 1970. */
  date: number;
  /** Microseconds since 1970. */
  timestamp: bigint;
  binary: Uint8Array;
  /** A list without nulls. As an argument, it is the concatenation of each element `packed`. */
  strings: string[];
  /** A decimal without its point. The result is for the caller to scale. */
  unscaled: bigint;
}

type Raw = string | number;
type Channel = (typeof CHANNELS)[number];

const CHANNELS = ["string", "int", "double"] as const;

interface Carrier<T> {
  channel: Channel;
  send(sql: string): string;
  receive(sql: string): string;
  read(raw: Raw): T;
  write(value: T): Raw;
}

const same = <T>(value: T): T => value;
const AS_NUMBER = { receive: same, read: Number, write: same };
const AS_DIGITS = { channel: "string", read: BigInt, write: String } as const;

export const packed = (sql: string): string => `(',' || replace(replace(${sql}, '%', '%p'), ',', '%c'))`;
const unpack = (piece: string): string =>
  piece.includes("%") ? piece.replaceAll("%c", ",").replaceAll("%p", "%") : piece;

const CARRIERS: { [Kind in keyof Carried]: Carrier<Carried[Kind]> } = {
  string: { channel: "string", send: asText, receive: same, read: String, write: same },
  int: { ...AS_NUMBER, channel: "int", send: asInt },
  double: { ...AS_NUMBER, channel: "double", send: asDouble },
  boolean: { channel: "int", send: asInt, receive: (sql) => `(${sql} = 1)`, read: Boolean, write: Number },
  long: { ...AS_DIGITS, send: asText, receive: asLong },
  unscaled: { ...AS_DIGITS, send: (sql) => `replace(${asText(sql)}, '.', '')`, receive: same },
  timestamp: {
    ...AS_DIGITS,
    send: (sql) => asText(`epoch_us(${sql})`),
    receive: (sql) => `make_timestamp(${asLong(sql)})`,
  },
  date: {
    ...AS_NUMBER,
    channel: "int",
    send: (sql) => asInt(`${sql} - DATE '1970-01-01'`),
    receive: (sql) => `(DATE '1970-01-01' + ${sql})`,
  },
  binary: {
    channel: "string",
    send: (sql) => `hex(${sql})`,
    receive: (sql) => `unhex(${sql})`,
    read: (raw) => hexToBytes(String(raw)),
    write: bytesToHex,
  },
  strings: {
    channel: "string",
    send: same,
    receive: (sql) =>
      `list_transform(string_split(${sql}, ',')[2:], lambda piece: replace(replace(piece, '%c', ','), '%p', '%'))`,
    read: (raw) => String(raw).split(",").slice(1).map(unpack),
    write: (pieces) => pieces.map((piece) => `,${piece.replaceAll("%", "%p").replaceAll(",", "%c")}`).join(""),
  },
};

/** Each gets its own number, and then its arguments. */
const bodies: ((args: (Raw | null)[]) => Raw | null)[] = [];

const dispatcherOf = (channel: Channel): string => `lab_script_${channel}`;

export function installJavaScript(db: Database): void {
  for (const channel of CHANNELS) {
    db.defineFunction(dispatcherOf(channel), channel, (args) => bodies[args[0] as number](args));
  }
}

type Values<Kinds extends readonly (keyof Carried)[]> = { -readonly [I in keyof Kinds]: Carried[Kinds[I]] };

/** Gives the SQL of a call of `body`, which a null argument skips. Call this once, at the top level of a module. */
export function inJavaScript<const Takes extends readonly (keyof Carried)[], Returns extends keyof Carried>(
  takes: Takes,
  returns: Returns,
  body: (...args: Values<Takes>) => Carried[Returns] | null | undefined,
): (...args: (string | number | boolean)[]) => string {
  const inputs = takes.map((kind) => CARRIERS[kind]);
  const output = CARRIERS[returns];
  const id = bodies.length;
  const values = new Array<unknown>(inputs.length);
  bodies.push((args) => {
    for (let i = 0; i < inputs.length; i++) {
      const raw = args[i + 1];
      if (raw === null) return null;
      values[i] = inputs[i].read(raw);
    }
    const result = body(...(values as Values<Takes>));
    return result === null || result === undefined ? null : output.write(result);
  });
  return (...args) => {
    const sent = inputs.map((input, i) => input.send(String(args[i])));
    return output.receive(`${dispatcherOf(output.channel)}(${[id, ...sent].join(", ")})`);
  };
}

const MAX_REMEMBERED = 256;

/** Remembers what a pattern compiles to, since most calls repeat one pattern on every row. */
export function remembered<T>(compile: (text: string) => T): (text: string) => T {
  const known = new Map<string, T>();
  return (text) => {
    let compiled = known.get(text);
    if (compiled === undefined) {
      if (known.size >= MAX_REMEMBERED) known.clear();
      known.set(text, (compiled = compile(text)));
    }
    return compiled;
  };
}
