import fc from "fast-check";
import { expect, test } from "vitest";
import { encodeText } from "@/lib/common/text";
import { Findings } from "../findings";
import { OptionSet } from "../options";
import { JsonSchemaFinder } from "./infer";

test("the telling documents of each file give the schema that all documents give", () => {
  const name = fc.constantFrom("a", "b", "c");
  const { record } = fc.letrec((tie) => ({
    value: fc.oneof(
      { maxDepth: 2 },
      fc.constantFrom(null, 1, 2.5, 1e25, true, "", "x"),
      tie("record"),
      fc.array(tie("value"), { maxLength: 2 }),
    ),
    record: fc.dictionary(name, tie("value"), { maxKeys: 2 }),
  }));
  const line = fc.oneof(
    { weight: 12, arbitrary: record.map((each) => JSON.stringify(each)) },
    fc.constantFrom("{", "7", '{"a":1,"a":2}'),
  );
  fc.assert(
    fc.property(fc.array(fc.array(line), { maxLength: 4 }), fc.boolean(), (files, isAutoLoader) => {
      const finder = () => new JsonSchemaFinder(new OptionSet({}, ["files", "json"]), isAutoLoader, new Findings());
      const [whole, taught] = [finder(), finder()];
      for (const bytes of files.map((lines) => encodeText(lines.join("\n")))) {
        whole.add(bytes);
        for (const document of finder().add(bytes)) taught.learn(document);
      }
      expect(taught.schema()).toEqual(whole.schema());
    }),
    { seed: 1, numRuns: 500 },
  );
});
