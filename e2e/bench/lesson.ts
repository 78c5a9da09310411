/** Measurements on lesson 1: what it downloads, the memory that it takes, and reviewing a class's hand-ins of it. */
import { unzipSync, zipSync } from "fflate";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer, get } from "node:http";
import type { AddressInfo, Socket } from "node:net";
import { Lab } from "./lab";
import { duration, printRow, timed } from "./report";

const LESSON = "lesson/?id=first-load";
const MANIFEST = "bronze-lab-hand-in.json";

/** The bytes that our server sends, headers included, until `reach` is done. Requests matching `withheld` never arrive. */
async function bytesUntil(url: string, withheld: RegExp, reach: (lab: Lab) => Promise<unknown>): Promise<number> {
  const sockets: Socket[] = [];
  const counter = createServer(({ url: path, headers }, response) => {
    if (withheld.test(path!)) return;
    get(new URL(path!, url), { headers, family: 4 }, (file) =>
      file.pipe(response.writeHead(file.statusCode!, file.headers)),
    );
  }).on("connection", (socket) => sockets.push(socket));
  await once(counter.listen(0, "127.0.0.1"), "listening");
  const lab = await Lab.open(url);
  await lab.page.goto(`http://localhost:${(counter.address() as AddressInfo).port}${new URL(url).pathname}${LESSON}`, {
    waitUntil: "commit",
  });
  await reach(lab);
  const bytes = sockets.reduce((total, { bytesWritten }) => total + bytesWritten, 0);
  await lab.close();
  counter.close().closeAllConnections();
  return bytes;
}

export async function downloads(url: string): Promise<void> {
  const toRead = await bytesUntil(url, /\/runtime\//, ({ page }) =>
    page.getByRole("region", { name: "Land two files" }).waitFor(),
  );
  const toRun = await bytesUntil(url, /^$/, (lab) => lab.ready());
  printRow("Downloaded before lesson 1 can be read", `${Math.round(toRead / 1000)} KB`);
  printRow("Downloaded before it can run", `${(toRun / 1e6).toFixed(1)} MB`);
}

export async function lessonAndReview(url: string): Promise<void> {
  const lab = await Lab.open(url);
  const { page } = lab;
  await page.goto(url + LESSON);
  await lab.ready();
  const playing = await timed(() =>
    page
      .getByRole("button", { name: "Run all" })
      .click()
      .then(() => lab.ready()),
  );
  printRow(
    "Running all of lesson 1",
    `${duration(playing)}, with ${Math.round(await lab.peakMegabytes())} MB of memory at most`,
  );

  await page.getByRole("button", { name: "Hand in" }).click();
  await page.getByRole("dialog").getByRole("textbox").fill("Student");
  const download = page.waitForEvent("download");
  await page.getByRole("button", { name: "Download my hand-in" }).click();
  const parts = unzipSync(readFileSync(await (await download).path()));
  const files = Array.from({ length: 100 }, (_, n) => {
    const manifest = { ...JSON.parse(Buffer.from(parts[MANIFEST]).toString()), student: `Student ${n}` };
    const buffer = Buffer.from(zipSync({ ...parts, [MANIFEST]: Buffer.from(JSON.stringify(manifest)) }));
    return { name: `${n}.handin`, mimeType: "application/zip", buffer };
  });

  await page.goto(`${url}teach/review/?id=first-load`);
  const reviewing = await timed(async () => {
    await page.getByLabel("Hand-ins", { exact: true }).setInputFiles(files);
    await page.getByRole("progressbar", { name: "Hand-ins marked" }).waitFor();
    await page.getByText("Marked 100 hand-ins").waitFor();
  });
  printRow(`Reviewing 100 hand-ins of it, ${Math.round(files[0].buffer.length / 1000)} KB each`, duration(reviewing));
  await lab.close();
}
