/** `{{name}}` in a check or a prediction. */
const PLACEHOLDER = /\{\{\s*([\w.]+)\s*\}\}/g;

export const PRACTICE_PLACEHOLDERS = ["practice.file", "practice.rows", "practice.rescued", "practice.revenue"];

export const placeholdersIn = (text: string): string[] => [...text.matchAll(PLACEHOLDER)].map((match) => match[1]);

export function fillPlaceholders(text: string, values: Map<string, string>): string {
  return text.replace(PLACEHOLDER, (whole, name: string) => values.get(name) ?? whole);
}
