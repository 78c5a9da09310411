import { notSupported } from "@/lib/common/errors";
import { hexToBytes } from "@noble/hashes/utils.js";
import { decodeText } from "@/lib/common/text";
import { STRING } from "../../types/data-type";
import { family, type Rule } from "../declare/define";
import { ANSI_ADVICE, runtimeError } from "../declare/errors";
import { ONLY_STRING } from "../declare/expected";
import { inJavaScript } from "../declare/javascript";

const define = family("string");

const encodeForm = inJavaScript(["string"], "string", (text) => new URLSearchParams({ "": text }).toString().slice(1));

const decodeForm = inJavaScript(["string", "boolean"], "string", (text, mustSucceed) => {
  if (!/%(?![\da-f]{2})/i.test(text)) {
    return text.replaceAll("+", " ").replace(/(?:%..)+/g, (run) => decodeText(hexToBytes(run.replaceAll("%", ""))));
  }
  if (mustSucceed) throw runtimeError("CANNOT_DECODE_URL", `The provided URL cannot be decoded: ${text}.`);
  return null;
});

/** Java's `URI` keeps each part as it is written, where the browser's `URL` would normalise it. */
const URI = /^(?:([a-z][a-z\d+.-]*):)?(?:\/\/([^/?#]*))?([^?#]*)(?:\?([^#]*))?(?:#([^#]*))?$/i;
const ILLEGAL = /[\0- "<>\\^`{|}\x7f-\xa0]|%(?![\da-f]{2})|^:/i;
const BYTE = String.raw`(?:25[0-5]|2[0-4]\d|[01]?\d?\d)`;
const LABEL = String.raw`[a-z\d](?:[a-z\d-]*[a-z\d])?`;
/** The last of several labels starts with a letter. */
const HOST_NAME = String.raw`${LABEL}(?:(?:\.${LABEL})*\.(?=[a-z])${LABEL})?\.?`;
const SERVER = new RegExp(
  String.raw`^(?:([^@]*)@)?(\[[\da-f:.]+\]|${BYTE}(?:\.${BYTE}){3}|${HOST_NAME})(?::\d*)?$`,
  "i",
);

function partsOf(url: string): Map<string, string | undefined> | undefined {
  const match = ILLEGAL.test(url) ? null : URI.exec(url);
  if (!match) return undefined;
  const [, PROTOCOL, authority, PATH, QUERY, REF] = match;
  const isOpaque = PROTOCOL !== undefined && authority === undefined && !PATH.startsWith("/");
  if (isOpaque) return PATH === "" && QUERY === undefined ? undefined : new Map(Object.entries({ PROTOCOL, REF }));
  const looksLikeScheme = PROTOCOL === undefined && /^[^/]*:/.test(PATH);
  if (looksLikeScheme || /[[\]]/.test(PATH) || (authority === "" && url.endsWith("//"))) return undefined;
  const [, USERINFO, HOST] = SERVER.exec(authority ?? "") ?? [];
  const FILE = QUERY === undefined ? PATH : `${PATH}?${QUERY}`;
  return new Map(
    Object.entries({ PROTOCOL, AUTHORITY: authority || undefined, USERINFO, HOST, PATH, QUERY, FILE, REF }),
  );
}

const urlPart = inJavaScript(["string", "string", "boolean"], "string", (url, name, mustSucceed) => {
  const parts = partsOf(url);
  if (!parts && mustSucceed) throw runtimeError("INVALID_URL", `The url is invalid: ${url}. ${ANSI_ADVICE}`);
  return parts?.get(name);
});

const queryValue = inJavaScript(["string", "string", "string"], "string", (query, name, key) => {
  if (/[\\^$.*+?()[\]{}|]/.test(key)) throw notSupported("a regular expression as the key of parse_url");
  const pair = name === "QUERY" ? query.split("&").find((each) => each.startsWith(`${key}=`)) : undefined;
  return pair?.slice(key.length + 1);
});

const parsing = (isTry: boolean): Rule => ({
  isTry,
  takes: [ONLY_STRING],
  returns: STRING,
  nullable: true,
  sql: ([url, name, key], { mode }) => {
    const part = urlPart(url, name, mode === "ansi");
    return key ? queryValue(part, name, key) : part;
  },
});

const coding = (sql: (text: string) => string): Rule => ({
  takes: [STRING],
  returns: STRING,
  nullable: true,
  sql: ([text]) => sql(text),
});

export const URL_FUNCTIONS = [
  define("url_encode(str)", "Text as it stands in a URL's query.", coding(encodeForm)),
  define(
    "url_decode(str)",
    "Undoes `url_encode`.",
    coding((text) => decodeForm(text, true)),
  ),
  define(
    "try_url_decode(str)",
    "Undoes `url_encode`, giving null for bad text.",
    coding((text) => decodeForm(text, false)),
  ),
  define("parse_url(url, partToExtract, key?)", "A part of a URL, such as HOST, PATH or QUERY.", parsing(false)),
  define("try_parse_url(url, partToExtract, key?)", "A part of a URL, or null for a bad URL.", parsing(true)),
];
