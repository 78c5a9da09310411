/**
 * Calls scalar functions written in JavaScript, a vector at a time. This replaces duckdb-wasm's
 * own glue, which returns text at the wrong address, leaks it, drops a leading byte-order mark
 * and keeps views of a heap that has since grown.
 */
import type { DuckDBRuntime } from "@duckdb/duckdb-wasm/blocking";
import { messageOf } from "@/lib/common/errors";

/** Arguments are VARCHAR, DOUBLE, FLOAT, INTEGER, TINYINT or BOOLEAN (as 0 or 1). NULL arrives as null. */
export type ScalarFunction = (...args: never[]) => string | number | null | undefined;

interface Heap {
  HEAPU8: Uint8Array;
  HEAPF64: Float64Array;
  _malloc(bytes: number): number;
  _free(address: number): void;
}

interface VectorShape {
  physicalType: string;
  validityBuffer: number;
  dataBuffer: number;
  lengthBuffer: number;
}

type Result = ReturnType<ScalarFunction>;

const NUMBERS: Record<
  string,
  Int8ArrayConstructor | Int32ArrayConstructor | Float32ArrayConstructor | Float64ArrayConstructor
> = {
  BOOL: Int8Array,
  INT8: Int8Array,
  INT32: Int32Array,
  FLOAT: Float32Array,
  DOUBLE: Float64Array,
};

const decoder = new TextDecoder("utf-8", { ignoreBOM: true });
const encoder = new TextEncoder();

/** DuckDB copies the last call's text out but leaves freeing it to us. */
const lastText = new WeakMap<Heap, number>();

const doubles = (heap: Heap, address: number, count: number): Float64Array =>
  new Float64Array(heap.HEAPU8.buffer, address, count);

export function withScalarFunctions(runtime: DuckDBRuntime): DuckDBRuntime {
  runtime.callScalarUDF = (module, response, id, shapeAddress, shapeSize, buffersAddress, buffersSize) => {
    const heap = module as unknown as Heap;
    try {
      const shape = JSON.parse(decoder.decode(heap.HEAPU8.subarray(shapeAddress, shapeAddress + shapeSize)));
      const { rows, args, ret } = shape as { rows: number; args: VectorShape[]; ret: VectorShape };
      const buffers = doubles(heap, buffersAddress, buffersSize / 8);
      const columns = args.map((vector) => readVector(heap, vector, buffers, rows));
      const body = runtime._udfFunctions.get(id)?.func as (...values: unknown[]) => Result;
      const results = Array.from({ length: rows }, (_, row) => body(...columns.map((column) => column[row])));
      const address = writeVector(heap, ret.physicalType, results);
      doubles(heap, response, 3).set([0, address, 0]);
    } catch (error) {
      const message = encoder.encode(messageOf(error));
      const address = heap._malloc(message.length);
      heap.HEAPU8.set(message, address);
      doubles(heap, response, 3).set([1, address, message.length]);
    }
  };
  return runtime;
}

function readVector(heap: Heap, vector: VectorShape, buffers: Float64Array, rows: number): Result[] {
  const bytes = heap.HEAPU8;
  const [validity, data] = [buffers[vector.validityBuffer], buffers[vector.dataBuffer]];
  let read: (row: number) => Result;
  if (vector.physicalType === "VARCHAR") {
    const [starts, lengths] = [doubles(heap, data, rows), doubles(heap, buffers[vector.lengthBuffer], rows)];
    read = (row) => decoder.decode(bytes.subarray(starts[row], starts[row] + lengths[row]));
  } else {
    const Numbers = NUMBERS[vector.physicalType];
    if (!Numbers) throw new Error(`A JavaScript function cannot take ${vector.physicalType}`);
    const numbers = new Numbers(bytes.buffer as ArrayBuffer, data, rows);
    read = (row) => numbers[row];
  }
  return Array.from({ length: rows }, (_, row) => (bytes[validity + row] ? read(row) : null));
}

/** Returns the address of three addresses: data, validity and lengths. Views are made after the last allocation. */
function writeVector(heap: Heap, physicalType: string, results: Result[]): number {
  const rows = results.length;
  const [header, validity] = [heap._malloc(24), heap._malloc(rows)];
  let data: number;
  if (physicalType === "VARCHAR") {
    data = writeText(heap, results as (string | null)[]);
  } else {
    const Numbers = NUMBERS[physicalType];
    data = heap._malloc(rows * Numbers.BYTES_PER_ELEMENT);
    new Numbers(heap.HEAPU8.buffer as ArrayBuffer, data, rows).set(results as number[]);
  }
  const bytes = heap.HEAPU8;
  results.forEach((result, row) => (bytes[validity + row] = result === null || result === undefined ? 0 : 1));
  doubles(heap, header, 3).set([data, validity, data + rows * 8]);
  return header;
}

/** One block: each text's address, then each length, then the bytes. */
function writeText(heap: Heap, texts: (string | null)[]): number {
  const rows = texts.length;
  const capacity = texts.reduce((total, text) => total + (text?.length ?? 0) * 3, 0);
  heap._free(lastText.get(heap) ?? 0);
  const block = heap._malloc(rows * 16 + capacity);
  lastText.set(heap, block);
  if (block === 0) throw new Error("Out of Memory Error");
  const places = doubles(heap, block, rows * 2);
  const [bytes, end] = [heap.HEAPU8, block + rows * 16 + capacity];
  let at = block + rows * 16;
  texts.forEach((text, row) => {
    const length = text ? encoder.encodeInto(text, bytes.subarray(at, end)).written : 0;
    places[row] = at;
    places[rows + row] = length;
    at += length;
  });
  return block;
}
