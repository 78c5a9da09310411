/**
 * Calls scalar functions written in JavaScript, a vector at a time. This replaces duckdb-wasm's
 * own glue, which returns text at the wrong address, leaks it, drops a leading byte-order mark
 * and keeps views of a heap that has since grown.
 */
import type { DuckDBRuntime } from "@duckdb/duckdb-wasm/blocking";
import { messageOf } from "@/lib/common/errors";
import { decodeText, encodeText } from "@/lib/common/text";
import { ByteBuffer, textsAt } from "@/lib/formats/bytes";

type Result = string | number | null | undefined;

/** `args` are VARCHAR, DOUBLE, FLOAT, INTEGER, TINYINT or BOOLEAN (as 0 or 1), and the next call reuses the list. */
export type ScalarFunction = (args: (string | number | null)[]) => Result;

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

type Argument = Parameters<ScalarFunction>[0][number];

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

const ROOM_FOR_A_ROW = 32;

/** DuckDB copies the last call's text out but leaves freeing it to us. */
const lastText = new WeakMap<Heap, number>();

const doubles = (heap: Heap, address: number, count: number): Float64Array =>
  new Float64Array(heap.HEAPU8.buffer, address, count);

export function withScalarFunctions(runtime: DuckDBRuntime): DuckDBRuntime {
  runtime.callScalarUDF = (module, response, id, shapeAddress, shapeSize, buffersAddress, buffersSize) => {
    const heap = module as unknown as Heap;
    try {
      const shape = JSON.parse(decodeText(heap.HEAPU8.subarray(shapeAddress, shapeAddress + shapeSize)));
      const { rows, args, ret } = shape as { rows: number; args: VectorShape[]; ret: VectorShape };
      const buffers = doubles(heap, buffersAddress, buffersSize / 8);
      const columns = args.map((vector) => readVector(heap, vector, buffers, rows));
      const body = runtime._udfFunctions.get(id)?.func as ScalarFunction;
      const [values, results] = [new Array<Argument>(columns.length), new Array<Result>(rows)];
      for (let row = 0; row < rows; row++) {
        for (let i = 0; i < columns.length; i++) values[i] = columns[i][row];
        results[row] = body(values);
      }
      const address = writeVector(heap, ret.physicalType, results);
      doubles(heap, response, 3).set([0, address, 0]);
    } catch (error) {
      const message = encodeText(messageOf(error));
      const address = heap._malloc(message.length);
      heap.HEAPU8.set(message, address);
      doubles(heap, response, 3).set([1, address, message.length]);
    }
  };
  return runtime;
}

function readVector(heap: Heap, vector: VectorShape, buffers: Float64Array, rows: number): Argument[] {
  const bytes = heap.HEAPU8;
  const [validity, data] = [buffers[vector.validityBuffer], buffers[vector.dataBuffer]];
  const isPresent = bytes.subarray(validity, validity + rows);
  if (vector.physicalType === "VARCHAR")
    return readTexts(bytes, isPresent, doubles(heap, data, rows), doubles(heap, buffers[vector.lengthBuffer], rows));
  const Numbers = NUMBERS[vector.physicalType];
  if (!Numbers) throw new Error(`A JavaScript function cannot take ${vector.physicalType}`);
  const numbers = new Numbers(bytes.buffer as ArrayBuffer, data, rows);
  const values = new Array<Argument>(rows);
  for (let row = 0; row < rows; row++) values[row] = isPresent[row] ? numbers[row] : null;
  return values;
}

function readTexts(heap: Uint8Array, isPresent: Uint8Array, starts: Float64Array, lengths: Float64Array): Argument[] {
  const rows = starts.length;
  const [texts, offsets] = [new ByteBuffer(ROOM_FOR_A_ROW * rows), new Int32Array(rows + 1)];
  for (let row = 0; row < rows; row++) {
    if (isPresent[row]) texts.pushRange(heap, starts[row], starts[row] + lengths[row]);
    offsets[row + 1] = texts.length;
  }
  const textOf = textsAt(texts.bytes, offsets, rows);
  const values = new Array<Argument>(rows);
  for (let row = 0; row < rows; row++) values[row] = isPresent[row] ? textOf(row) : null;
  return values;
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
  for (let row = 0; row < rows; row++)
    bytes[validity + row] = results[row] === null || results[row] === undefined ? 0 : 1;
  doubles(heap, header, 3).set([data, validity, data + rows * 8]);
  return header;
}

/** One block: each text's address, then each length, then the bytes. */
function writeText(heap: Heap, results: (string | null)[]): number {
  const rows = results.length;
  const ends = new Float64Array(rows);
  const texts = new ByteBuffer(ROOM_FOR_A_ROW * rows);
  for (let row = 0; row < rows; row++) {
    texts.pushText(results[row] ?? "");
    ends[row] = texts.length;
  }
  heap._free(lastText.get(heap) ?? 0);
  const block = heap._malloc(rows * 16 + texts.length);
  lastText.set(heap, block);
  if (block === 0) throw new Error("Out of Memory Error");
  const [places, first] = [doubles(heap, block, rows * 2), block + rows * 16];
  for (let row = 0, start = 0; row < rows; start = ends[row++]) {
    places[row] = first + start;
    places[rows + row] = ends[row] - start;
  }
  heap.HEAPU8.set(texts.bytes.subarray(0, texts.length), first);
  return block;
}
