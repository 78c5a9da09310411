/** Java's `hashCode` of plain values. */

const scratch = new DataView(new ArrayBuffer(8));
const foldedHalves = (): number => scratch.getInt32(0) ^ scratch.getInt32(4);

export const booleanCode = (value: boolean): number => (value ? 1231 : 1237);

export function floatCode(value: number): number {
  scratch.setFloat32(0, value);
  return scratch.getInt32(0);
}

export function doubleCode(value: number): number {
  scratch.setFloat64(0, value);
  return foldedHalves();
}

export function longCode(value: bigint): number {
  scratch.setBigInt64(0, value);
  return foldedHalves();
}

export function stringCode(text: string): number {
  let code = 0;
  for (let i = 0; i < text.length; i++) code = (Math.imul(code, 31) + text.charCodeAt(i)) | 0;
  return code;
}
