#!/usr/bin/env node
import { fileURLToPath } from "node:url";
import { serveSite } from "./server.mjs";

// Saved work belongs to an address, so the port stays the same from one day to the next.
const port = Number(process.env.PORT ?? 4310);

try {
  const { url } = await serveSite(fileURLToPath(new URL("../out", import.meta.url)), port);
  console.log(`Bronze Lab is running at ${url}\nPress Ctrl+C to stop.`);
} catch (error) {
  const { code, message } = /** @type {NodeJS.ErrnoException} */ (error);
  const inUse = `Port ${port} is in use. If Bronze Lab is already running, open http://localhost:${port}/. Otherwise set PORT to another number.`;
  console.error(code === "EADDRINUSE" ? inUse : `Bronze Lab could not start: ${message}`);
  process.exit(1);
}
