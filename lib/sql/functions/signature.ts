/** Reads `FunctionDefinition.signature`. */

export interface Parameter {
  name: string;
  /** Python passes a str as a value, not as the name of a column. */
  isLiteral: boolean;
  isOptional: boolean;
  isRest: boolean;
  isLambda: boolean;
}

export function parseSignature(signature: string): Parameter[] {
  return signature
    .split(",")
    .filter((text) => text.trim() !== "")
    .map((text) => ({
      name: text.replace(/\W/g, ""),
      isLiteral: text.includes("'"),
      isOptional: text.includes("?"),
      isRest: text.includes("..."),
      isLambda: text.includes("=>"),
    }));
}
