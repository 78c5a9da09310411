/** A student's copy of a lesson, as a file or in a link. */
import { assetUrl } from "@/lib/common/asset-url";
import { parseLesson } from "@/lib/lessons/format/parse";
import { printLesson } from "@/lib/lessons/format/print";
import { SOURCE_EXTENSION } from "@/lib/notebook/formats/source";

/** Browsers take far more, but mail, chat and course sites cut long links short. */
export const MAX_LINK_CHARACTERS = 16_000;

const KEY = "lesson=";

export const studentCopy = (source: string): string => printLesson(source, { withSolutions: false });

export function lessonFileName(source: string, audience: "student" | "teacher"): string {
  const { title, language } = parseLesson(source);
  return `${safeFileName(title)}${audience === "teacher" ? " (teacher)" : ""}.${SOURCE_EXTENSION[language]}`;
}

export const safeFileName = (text: string): string =>
  text
    .replace(/[^\p{L}\p{N}]+/gu, " ")
    .trim()
    .slice(0, 80) || "lesson";

const piped = (data: BlobPart, through: GenericTransformStream): Response =>
  new Response(new Blob([data]).stream().pipeThrough(through));

/** The lesson rides in the fragment, which a browser never sends to the host. Compare the length with the limit. */
export async function lessonLink(source: string, origin: string): Promise<string> {
  const packed = new Uint8Array(await piped(studentCopy(source), new CompressionStream("gzip")).arrayBuffer());
  const base64 = btoa(Array.from(packed, (byte) => String.fromCharCode(byte)).join(""));
  return `${origin}${assetUrl("open/")}#${KEY}${base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "")}`;
}

/** Undefined when the fragment carries no lesson. */
export async function lessonInFragment(fragment: string): Promise<string | undefined> {
  if (!fragment.startsWith(`#${KEY}`)) return undefined;
  try {
    if (fragment.length > MAX_LINK_CHARACTERS) throw new Error("Too long");
    const base64 = fragment
      .slice(KEY.length + 1)
      .replaceAll("-", "+")
      .replaceAll("_", "/");
    return await piped(
      Uint8Array.from(atob(base64), (character) => character.charCodeAt(0)),
      new DecompressionStream("gzip"),
    ).text();
  } catch (cause) {
    throw new Error("This link was cut short or changed on its way here. Ask your teacher for the lesson as a file.", {
      cause,
    });
  }
}
