/** Which Delta features a table needs, and which of them the lab has. */
import { notSupported } from "@/lib/common/errors";
import { containsKind, type StructType } from "@/lib/sql/types/data-type";
import type { Protocol } from "./actions";
import { checkConstraints, hasColumnMapping, isEnabled, PROPERTY, type Properties } from "./properties";
import { FIELD_KEY } from "./schema";

const READER_FEATURES = ["columnMapping", "timestampNtz", "typeWidening"];
/** What each writer version before table features brought, from version 2. */
const LEGACY_FEATURES = [
  ["appendOnly", "invariants"],
  ["checkConstraints"],
  ["changeDataFeed", "generatedColumns"],
  ["columnMapping"],
  ["identityColumns"],
];
const WRITER_FEATURES = [...LEGACY_FEATURES.flat(), ...READER_FEATURES, "allowColumnDefaults"];
const TABLE_FEATURES_VERSION = { reader: 3, writer: 7 };

export function checkReadable({ readerFeatures }: Protocol): void {
  const unknown = readerFeatures?.find((feature) => !READER_FEATURES.includes(feature));
  if (unknown) throw notSupported(`reading Delta tables with the feature ${unknown}`);
}

export function checkWritable(protocol: Protocol): void {
  const unknown = featuresOf(protocol).find((feature) => !WRITER_FEATURES.includes(feature));
  if (unknown) throw notSupported(`writing to Delta tables with the feature ${unknown}`);
}

export function featuresOf({ minWriterVersion, writerFeatures }: Protocol): string[] {
  if (writerFeatures) return writerFeatures;
  return LEGACY_FEATURES.slice(0, minWriterVersion - 1).flat();
}

/** The lowest protocol that serves the table and is no lower than `current`, so that most readers can open it. */
export function protocolFor(schema: StructType, properties: Properties, current?: Protocol): Protocol {
  const held = current ? featuresOf(current) : [];
  const needed = neededFeatures(schema, properties);
  // A writer version brings the earlier ones' features, but column mapping needs a reader version too.
  const isReadable = !hasColumnMapping(properties) || (current?.minReaderVersion ?? 1) > 1;
  if (current && isReadable && needed.every((feature) => held.includes(feature))) return current;
  const features = [...new Set([...held, ...needed])];
  const legacyVersions = features.map((feature) => LEGACY_FEATURES.findIndex((group) => group.includes(feature)));
  if (!legacyVersions.includes(-1)) {
    return {
      minReaderVersion: Math.max(hasColumnMapping(properties) ? 2 : 1, current?.minReaderVersion ?? 1),
      minWriterVersion: Math.max(...legacyVersions) + 2,
    };
  }
  const readerFeatures = features.filter((feature) => READER_FEATURES.includes(feature));
  const writer = { minWriterVersion: TABLE_FEATURES_VERSION.writer, writerFeatures: features };
  if (readerFeatures.length === 0) return { minReaderVersion: 1, ...writer };
  return { minReaderVersion: TABLE_FEATURES_VERSION.reader, readerFeatures, ...writer };
}

function neededFeatures(schema: StructType, properties: Properties): string[] {
  const anyColumnHas = (key: string): boolean => schema.fields.some(({ metadata }) => metadata?.[key] !== undefined);
  const uses = {
    appendOnly: true,
    invariants: true,
    checkConstraints: checkConstraints(properties).length > 0,
    changeDataFeed: isEnabled(properties, PROPERTY.changeDataFeed),
    generatedColumns: anyColumnHas(FIELD_KEY.generated),
    identityColumns: anyColumnHas(FIELD_KEY.identityStep),
    columnMapping: hasColumnMapping(properties),
    timestampNtz: containsKind(schema, "timestampNtz"),
    typeWidening: isEnabled(properties, PROPERTY.typeWidening),
    allowColumnDefaults: anyColumnHas(FIELD_KEY.default),
  };
  return Object.entries(uses).flatMap(([feature, isUsed]) => (isUsed ? feature : []));
}
