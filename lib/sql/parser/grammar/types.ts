/** Data types and DDL schemas. */
import type { Position } from "@/lib/common/errors";
import * as types from "../../types/data-type";
import type { DataType, DayTimeUnit, Field, StructType } from "../../types/data-type";
import { parseError } from "../errors";
import { precisionTooLarge } from "../literals";
import { NameGrammar } from "./names";

const SIMPLE_TYPES = new Map<string, DataType>(
  Object.entries({
    BOOLEAN: types.BOOLEAN,
    TINYINT: types.BYTE,
    BYTE: types.BYTE,
    SMALLINT: types.SHORT,
    SHORT: types.SHORT,
    INT: types.INT,
    INTEGER: types.INT,
    BIGINT: types.LONG,
    LONG: types.LONG,
    FLOAT: types.FLOAT,
    REAL: types.FLOAT,
    DOUBLE: types.DOUBLE,
    STRING: types.STRING,
    BINARY: types.BINARY,
    DATE: types.DATE,
    TIMESTAMP: types.TIMESTAMP,
    TIMESTAMP_LTZ: types.TIMESTAMP,
    TIMESTAMP_NTZ: types.TIMESTAMP_NTZ,
    VARIANT: types.VARIANT,
    VOID: types.NULL,
  }),
);
const DAY_TIME_UNITS: DayTimeUnit[] = ["day", "hour", "minute", "second"];

const unsupportedType = (name: string, position: Position): Error =>
  parseError("UNSUPPORTED_DATATYPE", `Unsupported data type "${name}".`, "0A000", position);

export abstract class TypeGrammar extends NameGrammar {
  private typeByName = this.choice<DataType>("dataType", () => [
    this.on("ARRAY", () => this.inAngles("ARRAY", () => types.arrayOf(this.dataType()))),
    this.on("MAP", () =>
      this.inAngles("MAP", () =>
        types.mapOf(
          this.dataType(),
          this.required(",", () => this.dataType()),
        ),
      ),
    ),
    this.on("STRUCT", () =>
      this.accept("<>")
        ? types.structOf([])
        : this.inAngles("STRUCT", () => (this.at(">") ? types.structOf([]) : this.fields())),
    ),
    ...["DECIMAL", "DEC", "NUMERIC"].map((name) => this.on(name, () => this.decimalType())),
    ...["VARCHAR", "CHAR", "CHARACTER"].map((name) => this.on(name, () => this.sizedText(name))),
    this.on("INTERVAL", () => this.intervalType()),
    this.on("TIMESTAMP WITHOUT TIME ZONE", () => types.TIMESTAMP_NTZ),
    ...["TIME", "GEOGRAPHY", "GEOMETRY"].map((name) => this.lacking<DataType>(name, `the ${name} type`)),
    this.otherwise(() => this.simpleType()),
  ]);

  dataType(): DataType {
    return this.nested(this.typeByName);
  }

  /** A type, or the fields of a struct without `STRUCT<>` around them. */
  typeOrFields(): DataType {
    const isType = this.atEnd(2) || ["<", "<>", "("].includes(this.peek(2)) || this.atIntervalType();
    return isType ? this.dataType() : this.fields();
  }

  private atIntervalType(): boolean {
    return this.at("INTERVAL") && ["year", "month", ...DAY_TIME_UNITS].includes(this.peek(2).toLowerCase());
  }

  protected fields(): StructType {
    return types.structOf(this.list(() => this.field()));
  }

  private field(): Field {
    const name = this.strictIdentifier();
    this.accept(":");
    // In `order id int`, the word too many is the fault, and not the type `id`.
    if (this.atIdentifier(2) && SIMPLE_TYPES.has(this.peek(2))) this.fail("", this.LA(2));
    const field = types.field(name, this.dataType(), !this.accept("NOT NULL"));
    return this.accept("COMMENT") ? { ...field, metadata: { comment: this.text() } } : field;
  }

  private inAngles(name: string, read: () => DataType): DataType {
    if (!this.accept("<")) {
      const needs: Record<string, string> = {
        ARRAY: 'You must provide an element type. For example: "ARRAY<elementType>".',
        MAP: 'You must provide a key type and a value type. For example: "MAP<TIMESTAMP, INT>".',
        STRUCT: 'You must provide at least one field type. For example: "STRUCT<Field1: INT>".',
      };
      throw parseError(
        `INCOMPLETE_TYPE_DEFINITION.${name}`,
        `Incomplete complex type: The definition of "${name}" type is incomplete. ${needs[name]}`,
        "42K01",
        this.position(),
      );
    }
    const type = read();
    this.expect(">");
    return type;
  }

  private simpleType(): DataType {
    const position = this.position();
    const name = this.identifier().toUpperCase();
    const size = this.at("(") ? `(${this.listInParentheses(() => this.integer()).join(",")})` : "";
    const type = SIMPLE_TYPES.get(name + size);
    if (!type) throw unsupportedType(name + size, position);
    if (this.at("COLLATE")) this.refuse("collations");
    return type;
  }

  private decimalType(): DataType {
    const sizes = this.at("(") ? this.listInParentheses(() => this.integer()) : [10];
    if (sizes.length > 2) throw unsupportedType(`DECIMAL(${sizes.join(",")})`, this.position());
    const [precision, scale = 0] = sizes;
    if (precision > 38) throw precisionTooLarge(precision);
    if (scale > precision) {
      throw parseError(
        "_LEGACY_ERROR_TEMP_1228",
        `Decimal scale (${scale}) cannot be greater than precision (${precision}).`,
        "22003",
      );
    }
    return precision === 0 ? this.refuse("DECIMAL(0)") : types.decimal(precision, scale);
  }

  private sizedText(name: string): DataType {
    if (!this.at("(")) {
      throw parseError(
        "DATATYPE_MISSING_SIZE",
        `DataType "${name}" requires a length parameter, for example "${name}"(10). Please specify the length.`,
        "42K01",
        this.position(),
      );
    }
    const length = this.inParentheses(() => this.integer());
    const sized = { ...types.STRING, sizedType: `${name === "VARCHAR" ? "varchar" : "char"}(${length})` };
    return this.parameters.keepsSizes ? sized : types.STRING;
  }

  private intervalType(): DataType {
    if (this.accept("YEAR"))
      return { kind: "yearMonthInterval", start: "year", end: this.accept("TO MONTH") ? "month" : "year" };
    if (this.accept("MONTH")) return { kind: "yearMonthInterval", start: "month", end: "month" };
    const unit = (units: DayTimeUnit[]): DayTimeUnit | undefined =>
      units.find((each) => this.accept(each.toUpperCase()));
    const start = unit(DAY_TIME_UNITS);
    if (!start) return { kind: "calendarInterval" };
    const later = DAY_TIME_UNITS.slice(DAY_TIME_UNITS.indexOf(start) + 1);
    return { kind: "dayTimeInterval", start, end: this.accept("TO") ? (unit(later) ?? this.fail()) : start };
  }
}
