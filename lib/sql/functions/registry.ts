/** Every function and operator, by name. */
import { notSupported, sparkError } from "@/lib/common/errors";
import { nearMiss } from "@/lib/common/suggest";
import { BASIC_AGGREGATES } from "./aggregate/basic";
import { COLLECTING_AGGREGATES } from "./aggregate/collecting";
import { APPROXIMATE_COUNT } from "./aggregate/distinct-estimate";
import { HISTOGRAM } from "./aggregate/histogram";
import { MODE } from "./aggregate/mode";
import { PERCENTILE_AGGREGATES } from "./aggregate/percentiles";
import { STATISTICAL_AGGREGATES } from "./aggregate/statistics";
import { ACCESS_FUNCTIONS } from "./collection/access";
import { ARRAY_FUNCTIONS } from "./collection/arrays";
import { COLLECTION_CONSTRUCTORS } from "./collection/constructors";
import { HIGHER_ORDER_FUNCTIONS } from "./collection/higher-order";
import { SEQUENCE_FUNCTION } from "./collection/sequence";
import { CONDITIONAL_FUNCTIONS } from "./conditional";
import { DATE_ARITHMETIC_FUNCTIONS } from "./date/arithmetic";
import { DATE_CONSTRUCTORS } from "./date/constructors";
import { FIELD_FUNCTIONS } from "./date/fields";
import { INSTANT_FUNCTIONS } from "./date/instants";
import { PATTERN_FUNCTIONS } from "./date/patterns";
import type { FunctionDefinition } from "./definition";
import { GENERATOR_FUNCTIONS } from "./generators";
import { HASH_FUNCTIONS } from "./hash/hashes";
import { JSON_FUNCTIONS } from "./json/json-functions";
import { INTEGER_FUNCTIONS } from "./math/integers";
import { RANDOM_FUNCTIONS } from "./math/random";
import { REAL_FUNCTIONS } from "./math/real";
import { ROUNDING_FUNCTIONS } from "./math/rounding";
import { MISC_FUNCTIONS } from "./misc";
import { MISSING_FUNCTIONS } from "./missing";
import { ARITHMETIC_FUNCTIONS } from "./operators/arithmetic";
import { COMPARISON_FUNCTIONS } from "./operators/comparison";
import { LOGIC_FUNCTIONS } from "./operators/logic";
import { BASIC_STRING_FUNCTIONS } from "./string/basic";
import { BYTE_FUNCTIONS } from "./string/bytes";
import { CODE_FUNCTIONS } from "./string/codes";
import { ENCRYPTION_FUNCTIONS } from "./string/encryption";
import { FORMATTING_FUNCTIONS } from "./string/formatting";
import { MATCHING_FUNCTIONS } from "./string/matching";
import { SEARCHING_FUNCTIONS } from "./string/searching";
import { SENTENCES } from "./string/sentences";
import { URL_FUNCTIONS } from "./string/urls";
import { WINDOW_FUNCTIONS } from "./window";

const FUNCTIONS: FunctionDefinition[] = [
  ...ARITHMETIC_FUNCTIONS,
  ...COMPARISON_FUNCTIONS,
  ...LOGIC_FUNCTIONS,
  ...CONDITIONAL_FUNCTIONS,
  ...ROUNDING_FUNCTIONS,
  ...REAL_FUNCTIONS,
  ...INTEGER_FUNCTIONS,
  ...PATTERN_FUNCTIONS,
  ...FIELD_FUNCTIONS,
  ...DATE_ARITHMETIC_FUNCTIONS,
  ...INSTANT_FUNCTIONS,
  ...DATE_CONSTRUCTORS,
  ...BASIC_AGGREGATES,
  ...COLLECTING_AGGREGATES,
  MODE,
  ...PERCENTILE_AGGREGATES,
  APPROXIMATE_COUNT,
  HISTOGRAM,
  ...STATISTICAL_AGGREGATES,
  ...ACCESS_FUNCTIONS,
  ...ARRAY_FUNCTIONS,
  ...COLLECTION_CONSTRUCTORS,
  ...HIGHER_ORDER_FUNCTIONS,
  SEQUENCE_FUNCTION,
  ...GENERATOR_FUNCTIONS,
  ...HASH_FUNCTIONS,
  ...RANDOM_FUNCTIONS,
  ...BASIC_STRING_FUNCTIONS,
  ...BYTE_FUNCTIONS,
  ...CODE_FUNCTIONS,
  ...ENCRYPTION_FUNCTIONS,
  ...FORMATTING_FUNCTIONS,
  ...MATCHING_FUNCTIONS,
  ...SEARCHING_FUNCTIONS,
  SENTENCES,
  ...URL_FUNCTIONS,
  ...WINDOW_FUNCTIONS,
  ...JSON_FUNCTIONS,
  ...MISC_FUNCTIONS,
];

export const namesOf = ({ name, aliases = [] }: FunctionDefinition): string[] => [name, ...aliases];

const BY_NAME = new Map(FUNCTIONS.flatMap((definition) => namesOf(definition).map((name) => [name, definition])));

export const allFunctions = (): FunctionDefinition[] => FUNCTIONS;

export const findFunction = (name: string): FunctionDefinition | undefined => BY_NAME.get(name.toLowerCase());

export function requireFunction(name: string): FunctionDefinition {
  const definition = findFunction(name);
  if (definition) return definition;
  if (MISSING_FUNCTIONS.includes(name.toLowerCase())) throw notSupported(`the function \`${name}\``);
  const meant = nearMiss(name, BY_NAME.keys());
  const path = "[`system`.`builtin`, `system`.`session`, the current schema]";
  const text = `Cannot resolve routine \`${name}\` on search path ${path}.${meant ? ` Did you mean \`${meant}\`?` : ""}`;
  throw sparkError("UNRESOLVED_ROUTINE", text, { sqlState: "42883" });
}
