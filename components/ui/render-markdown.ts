import DOMPurify from "dompurify";
import { Marked } from "marked";
import { assetUrl } from "@/lib/common/asset-url";
import { highlight } from "@/lib/editor/highlight";

const marked = new Marked({ renderer: { code: ({ text, lang }) => `<pre>${highlight(text, lang)}</pre>` } });

/** Someone else's Markdown may not restyle the page, pose as its controls or fetch anything. */
const FORBID_TAGS = [
  "style",
  "form",
  "input",
  "button",
  "select",
  "textarea",
  "dialog",
  "audio",
  "video",
  "source",
  "area",
];
const FORBID_ATTR = ["style", "role", "id", "name", "srcset", "background", "popover", "tabindex", "for"];

/** Text nested too deeply to parse is shown as it was typed, so that its notebook still opens. */
function toHtml(text: string): string {
  try {
    return marked.parse(text, { async: false });
  } catch {
    return `<pre>${highlight(text)}</pre>`;
  }
}

export function renderMarkdown(text: string): string {
  const body = DOMPurify.sanitize(toHtml(text), {
    USE_PROFILES: { html: true },
    ALLOW_ARIA_ATTR: false,
    ALLOW_DATA_ATTR: false,
    RETURN_DOM: true,
    FORBID_TAGS,
    FORBID_ATTR,
  }) as HTMLElement;
  for (const element of body.querySelectorAll("[class]")) {
    element.className = [...element.classList].filter((name) => name.startsWith("hljs-")).join(" ");
  }
  describeLinkedImages(body);
  body.querySelectorAll("a[href]").forEach(openBesideNotebook);
  return body.innerHTML;
}

/** Nothing is fetched from another site, so an image that is not in the text itself becomes a line about it. */
export function describeLinkedImages(body: HTMLElement): void {
  for (const image of body.querySelectorAll("img:not([src^='data:'])")) {
    const description = image.ownerDocument.createElement("em");
    description.textContent = `[Image not loaded: ${image.getAttribute("alt") || image.getAttribute("src")}]`;
    image.replaceWith(description);
  }
}

/** Leaving the page would end the notebook's Python session. */
function openBesideNotebook(link: Element): void {
  const href = link.getAttribute("href") ?? "";
  if (href.startsWith("#")) return;
  if (/^\/(?!\/)/.test(href)) link.setAttribute("href", assetUrl(href));
  link.setAttribute("target", "_blank");
  link.setAttribute("rel", "noopener noreferrer");
}
