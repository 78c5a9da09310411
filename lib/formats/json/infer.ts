import { sparkError } from "@/lib/common/errors";
import { limitExceeded, LIMITS } from "@/lib/common/limits";
import { countOf, encodeText } from "@/lib/common/text";
import { tightestType } from "@/lib/sql/types/coercion";
import * as types from "@/lib/sql/types/data-type";
import type { DataType, Field, StructType } from "@/lib/sql/types/data-type";
import { parseDecimal } from "@/lib/sql/values/decimal";
import type { Findings } from "../findings";
import { JsonInspector } from "../notes/json-layout";
import type { Span } from "../lines";
import type { OptionSet } from "../options";
import { commonScalarType, decimalTypeOf } from "../values/infer-value";
import { readDecimal, readInteger } from "../values/numbers";
import type { ValueRules } from "../values/parser";
import { forEachDocument, jsonValueRules, tapeFor } from "./documents";
import { NameIndex } from "./names";
import { ARRAY, FALSE, FRACTION, INTEGER, NON_FINITE, NULL, OBJECT, ROOT, TRUE, type Tape } from "./tape";

const BROKEN_DOCUMENT = encodeText("{");

/** Everything seen at one place in the documents. */
class Shape {
  scalar = types.NULL;
  members?: NameIndex<Shape> = undefined;
  element?: Shape = undefined;
  /** The members by their names in lower case, each as first spelled. */
  spellings?: Map<string, Shape> = undefined;
  /** The first object that had this member; 0 while the name has only been another member's, in other case. */
  firstObject = 0;
  /** The last object that had this member, and whether one had it twice. */
  lastObject = 0;
  isRepeated = false;
}

export function jsonNumberType(tape: Tape, token: number, prefersDecimal: boolean): DataType {
  const kind = tape.kind(token);
  if (kind === INTEGER && readInteger(tape.bytes, tape.start(token), tape.end(token)) !== undefined) return types.LONG;
  const exact = kind === INTEGER || (kind === FRACTION && prefersDecimal) ? parseDecimal(tape.text(token)) : undefined;
  return exact ? decimalTypeOf(exact) : types.DOUBLE;
}

/** Spark takes `1e3` as written, and then refuses the type that it has inferred. */
function checkScale(text: string): void {
  const scale = parseDecimal(text)?.scale ?? 0;
  if (scale >= 0) return;
  const advice = `The number ${text} cannot be read with prefersDecimal: give the schema instead.`;
  throw sparkError("NEGATIVE_SCALE_DISALLOWED", `Negative scale is not allowed: '${scale}'. ${advice}`, {
    sqlState: "0A000",
  });
}

export class JsonSchemaFinder {
  private readonly root = new Shape();
  private readonly tape: Tape;
  private readonly rules: ValueRules;
  private readonly inspector: JsonInspector;
  private readonly prefersDecimal: boolean;
  private readonly infersTimestamps: boolean;
  private readonly primitivesAsString: boolean;
  private fieldCount = 0;
  private objectCount = 0;
  private sawBrokenRecord = false;
  /** Whether the document in hand may have changed a shape. */
  private isTelling = false;

  /** For Auto Loader, names that differ only in case are one field, and broken records add no column. */
  constructor(
    private readonly options: OptionSet,
    private readonly isAutoLoader: boolean,
    private readonly findings: Findings,
  ) {
    this.tape = tapeFor(options);
    this.rules = jsonValueRules(options);
    this.inspector = new JsonInspector(options, findings);
    this.prefersDecimal = options.flag("prefersDecimal");
    this.infersTimestamps = options.flag("inferTimestamp");
    this.primitivesAsString = options.flag("primitivesAsString");
  }

  /** Returns the documents that may have changed the schema. `learn` gives another finder the same one from them alone. */
  add(bytes: Uint8Array, span?: Span): Uint8Array[] {
    const { tape, options, findings } = this;
    const telling: Uint8Array[] = [];
    const visit = (isParsed: boolean, start: number, end: number): void => {
      this.isTelling = false;
      if (!isParsed || !this.addRecords(ROOT)) {
        this.inspector.inspectBroken(bytes, start, end);
        if (options.text("mode") === "FAILFAST") throw brokenInInference();
        if (!this.sawBrokenRecord) telling.push(BROKEN_DOCUMENT.slice());
        this.sawBrokenRecord = true;
      }
      if (this.isTelling) telling.push(bytes.slice(start, end));
    };
    forEachDocument(bytes, { tape, options, findings }, visit, span);
    return telling;
  }

  learn(document: Uint8Array): void {
    if (this.tape.parse(document) !== "parsed" || !this.addRecords(ROOT)) this.sawBrokenRecord = true;
  }

  schema(): StructType {
    const { options, root } = this;
    const fields = this.fieldsOf([root]);
    const name = options.text("columnNameOfCorruptRecord") ?? "";
    const keepsBroken = options.text("mode") === "PERMISSIVE" && !options.has("badRecordsPath") && !this.isAutoLoader;
    if (!this.sawBrokenRecord || !keepsBroken) return types.structOf(fields);
    return types.structOf(byName([...fields.filter((each) => each.name !== name), types.field(name, types.STRING)]));
  }

  /** The type of one document of any kind, for `schema_of_json`. Undefined when it is not JSON. */
  typeOfDocument(bytes: Uint8Array): DataType | undefined {
    const outcome = this.tape.parse(bytes);
    if (outcome === "broken") return undefined;
    if (outcome === "parsed") this.observe(this.root, ROOT);
    const { root } = this;
    if (root.members) return types.structOf(this.fieldsOf([root]));
    if (!root.element) return this.typeOf([root]) ?? types.STRING;
    return types.arrayOf(this.typeOf([root.element]) ?? (root.element.members ? types.structOf([]) : types.STRING));
  }

  /** Returns false unless the document is an object or an array of them. */
  private addRecords(token: number): boolean {
    const { tape } = this;
    if (tape.kind(token) === OBJECT) {
      this.observe(this.root, token);
      return true;
    }
    if (tape.kind(token) !== ARRAY) return tape.kind(token) === NULL;
    const records = tape.children(token).filter((child) => tape.kind(child) !== NULL);
    if (records.length === 0 || records.some((child) => tape.kind(child) !== OBJECT)) return records.length === 0;
    for (const record of records) this.observe(this.root, record);
    return true;
  }

  private observe(shape: Shape, token: number): void {
    const { tape } = this;
    if (shape.scalar === types.STRING) return;
    const kind = tape.kind(token);
    const end = tape.after(token);
    if (kind === OBJECT) {
      if (!shape.members) this.isTelling = true;
      const members = (shape.members ??= new NameIndex(() => this.newMember()));
      const object = ++this.objectCount;
      let isRespelled: boolean | undefined;
      members.rewind();
      for (let name = tape.first(token); name < end; name = tape.after(tape.after(name))) {
        let member = members.find(tape, name);
        if (member.firstObject === 0) {
          this.isTelling = true;
          const key = tape.text(name).toLowerCase();
          const first = (shape.spellings ??= new Map<string, Shape>()).get(key);
          if (!first) shape.spellings.set(key, member);
          if (first && !this.isAutoLoader && (isRespelled ??= this.fitsMembers(shape, token, object))) member = first;
          else member.firstObject = object;
        }
        if (member.lastObject === object && !member.isRepeated) this.isTelling = member.isRepeated = true;
        member.lastObject = object;
        this.observe(member, tape.after(name));
      }
    } else if (kind === ARRAY) {
      if (!shape.element) this.isTelling = true;
      shape.element ??= new Shape();
      for (let child = tape.first(token); child < end; child = tape.after(child)) this.observe(shape.element, child);
    } else if (kind !== NULL) {
      const scalar = commonScalarType(shape.scalar, this.scalarType(token));
      if (scalar !== shape.scalar && !types.sameType(scalar, shape.scalar)) this.isTelling = true;
      shape.scalar = scalar;
    }
  }

  /**
   * Spark keeps the first spelling of names that differ in case only when an object lines up with those before it:
   * the same names in the same sorted order, and types that agree.
   */
  private fitsMembers(shape: Shape, token: number, object: number): boolean {
    const { tape } = this;
    const known = (shape.members?.all() ?? []).filter(([, { firstObject }]) => firstObject > 0 && firstObject < object);
    const given: { name: string; value: number }[] = [];
    for (let name = tape.first(token); name < tape.after(token); name = tape.after(tape.after(name))) {
      given.push({ name: tape.text(name), value: tape.after(name) });
    }
    if (given.length !== known.length) return false;
    const members = byName(known.map(([name, member]) => ({ name, member })));
    return byName(given).every(
      ({ name, value }, i) => types.sameName(name, members[i].name) && this.fits(members[i].member, value, object),
    );
  }

  private fits(shape: Shape, token: number, object: number): boolean {
    const { scalar, members, element } = shape;
    const kind = this.tape.kind(token);
    if (kind === NULL || (scalar === types.NULL && !members && !element)) return true;
    if (kind === OBJECT) return this.fitsMembers(shape, token, object);
    if (kind === ARRAY) return !!element && this.tape.children(token).every((each) => this.fits(element, each, object));
    return !members && !element && tightestType(scalar, this.scalarType(token), true) !== undefined;
  }

  private newMember(): Shape {
    if (++this.fieldCount <= LIMITS.jsonFields) return new Shape();
    throw limitExceeded("The number of different field names in this JSON", countOf(LIMITS.jsonFields, "field"));
  }

  private scalarType(token: number): DataType {
    const { tape, rules } = this;
    const kind = tape.kind(token);
    if (kind === TRUE || kind === FALSE) return this.primitivesAsString ? types.STRING : types.BOOLEAN;
    if (kind === INTEGER || kind === FRACTION || kind === NON_FINITE) {
      if (this.primitivesAsString) return types.STRING;
      if (kind === FRACTION && this.prefersDecimal && !this.isAutoLoader) checkScale(tape.text(token));
      return jsonNumberType(tape, token, this.prefersDecimal);
    }
    const [start, end] = [tape.start(token), tape.end(token)];
    if (start === end) return types.NULL;
    const exact = this.prefersDecimal && !this.isAutoLoader ? readDecimal(tape.text(token), rules.marks) : undefined;
    if (exact && decimalTypeOf(exact) !== types.DOUBLE) return decimalTypeOf(exact);
    const isTimestamp = this.infersTimestamps && rules.dates.timestamp(tape.bytes, start, end) !== undefined;
    return isTimestamp ? types.TIMESTAMP : types.STRING;
  }

  /** The type that holds all of `shapes`, or undefined for a field to leave out. */
  private typeOf(shapes: Shape[]): DataType | undefined {
    const scalar = shapes.map((shape) => shape.scalar).reduce(commonScalarType);
    const elements = shapes.flatMap((shape) => shape.element ?? []);
    const isObject = shapes.some((shape) => shape.members);
    if ([scalar !== types.NULL, elements.length > 0, isObject].filter(Boolean).length > 1) return types.STRING;
    if (isObject) {
      const fields = this.fieldsOf(shapes);
      if (fields.length > 0) return types.structOf(fields);
      // Spark drops an object that is always empty. Auto Loader would then meet it as a new field for ever.
      return this.isAutoLoader ? types.STRING : undefined;
    }
    if (elements.length > 0) {
      const element = this.typeOf(elements);
      return element && types.arrayOf(element);
    }
    if (scalar !== types.NULL) return scalar;
    return this.options.flag("dropFieldIfAllNull") ? undefined : types.STRING;
  }

  private fieldsOf(shapes: Shape[]): Field[] {
    const groups = new Map<string, { name: string; shapes: Shape[] }>();
    for (const [name, shape] of shapes.flatMap(({ members }) => members?.all() ?? [])) {
      if (shape.firstObject === 0) continue;
      const key = this.isAutoLoader ? name.toLowerCase() : name;
      groups.set(key, { name: groups.get(key)?.name ?? name, shapes: [...(groups.get(key)?.shapes ?? []), shape] });
    }
    return byName(
      [...groups.values()].flatMap(({ name, shapes }) => {
        const type = name === "" ? undefined : this.typeOf(shapes);
        // Spark infers a repeated name twice, and then refuses its own schema.
        const copies = !this.isAutoLoader && shapes[0].isRepeated ? 2 : 1;
        return type ? Array.from({ length: copies }, () => types.field(name, type)) : [];
      }),
    );
  }
}

const byName = <T extends { name: string }>(items: T[]): T[] => items.sort((a, b) => (a.name < b.name ? -1 : 1));

function brokenInInference(): Error {
  return sparkError(
    "MALFORMED_RECORD_IN_PARSING.WITHOUT_SUGGESTION",
    "Malformed records are detected in schema inference. Parse Mode: FAILFAST.",
    { exception: "SparkException", sqlState: "22023" },
  );
}
