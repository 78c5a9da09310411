import { analysisError } from "./errors";

const PART = /`((?:[^`]|``)*)`|([^`.]+)/g;
const WHOLE_NAME = new RegExp(`^(?:${PART.source})(?:\\.(?:${PART.source}))*$`);

/** The parts of a name given to `col()`. Unlike in SQL, only dots and backquotes need quoting. */
export function parseColumnName(text: string): string[] {
  if (text === "") return [text];
  if (!WHOLE_NAME.test(text)) {
    throw analysisError(
      "INVALID_ATTRIBUTE_NAME_SYNTAX",
      "42601",
      `Syntax error in the attribute name: ${text}. Check that backticks appear in pairs, a quoted string is a complete name part and use a backtick only inside quoted name parts.`,
    );
  }
  return Array.from(text.matchAll(PART), ([, quoted, plain]) => plain ?? quoted.replaceAll("``", "`"));
}
