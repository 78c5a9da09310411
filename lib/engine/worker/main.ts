import { browserHost } from "./browser-host";
import { serveEngine } from "./serve";

serveEngine(self as unknown as Parameters<typeof serveEngine>[0], browserHost);
