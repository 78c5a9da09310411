/** Follows a chain of calls, through variables and functions of the notebook, to the kind of object that it gives. */
import { nameOfMember, PYTHON_API, type ApiType } from "./python-api";
import { chainBefore, statementEnd } from "./scan";

/** `code` is the notebook's Python up to the chain, as `scan` leaves it. */
export function typeOfChain([root, ...rest]: string[], code: string): ApiType | undefined {
  return rest.reduce((type, name) => type && typeOfMember(type, name), root ? typeOfName(root, code) : undefined);
}

function typeOfMember(type: ApiType, name: string): ApiType | undefined {
  if (type === "functions") return "column";
  const member = PYTHON_API[type].find((each) => nameOfMember(each) === name);
  // Any other attribute of a DataFrame is one of its columns.
  return member ? member[2] : type === "dataFrame" ? "column" : undefined;
}

function typeOfName(name: string, code: string): ApiType | undefined {
  if (name === "_sqldf") return "dataFrame";
  if (name === "F" || name === "functions" || new RegExp(`functions +as +${name}\\b`).test(code)) return "functions";
  if (name === "col" || name === "lit" || name === "expr" || name === "when") return "column";
  const global = typeOfMember("global", name);
  if (global) return global;

  const definition = [...code.matchAll(new RegExp(`^ *(?:${name} *=(?!=)|def ${name}\\([^]*?\\breturn\\b)`, "gm"))].at(
    -1,
  );
  if (!definition) return /(^|_)df($|_)/.test(name) ? "dataFrame" : undefined;
  const start = definition.index + definition[0].length;
  const end = statementEnd(code, start);
  // The statement that is being typed cannot define its own names.
  if (end === code.length) return typeOfName(name, code.slice(0, definition.index));
  return typeOfChain(chainBefore(code, end), code.slice(0, start));
}
