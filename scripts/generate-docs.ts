import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "./build/sources";
import { GENERATED_PAGES } from "./docs/pages";

for (const [path, text] of Object.entries(GENERATED_PAGES)) writeFileSync(join(ROOT, path), await text());
