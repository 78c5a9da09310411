import { ByteBuffer } from "@/lib/formats/bytes";
import { Tape, type Leniency } from "@/lib/formats/json/tape";

/** Returns a function that parses text onto one reused tape, or gives undefined when it is not JSON. */
function textParser(leniency: Leniency): (text: string) => Tape | undefined {
  const [tape, buffer] = [new Tape(leniency), new ByteBuffer()];
  return (text) => (tape.parse(buffer.replaceWith(text), 0, buffer.length) === "parsed" ? tape : undefined);
}

/** What `get_json_object` and its kin accept. */
export const parseLeniently = textParser({ singleQuotes: true, controlCharacters: true });

export const parseStrictly = textParser({});
