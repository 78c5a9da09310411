/** A JSON string as Spark writes it, with capitals in `\u001F`. */
export function quoteJson(text: string): string {
  const quoted = JSON.stringify(text);
  if (!quoted.includes("\\u")) return quoted;
  return quoted.replace(/\\(?:u(\w{4})|.)/g, (escape, hex?: string) => (hex ? `\\u${hex.toUpperCase()}` : escape));
}
