/** The directives that describe a whole lesson. */
import { LESSON_FORMAT, type Lesson, type NamedObject, type StartingFile } from "../lesson";
import { LessonError, type Directive } from "./directives";

export type Header = Pick<Lesson, "compute" | "names" | "startingFiles"> & { id?: string };

const DECLARATION = /^(?:#|--) MAGIC\s+(?:<!--\s*)?@lesson\b[ \t]*(\d*)/m;

/** Whether the file means to be a lesson, well formed or not. */
export const declaresLesson = (fileText: string): boolean => DECLARATION.test(fileText);

/** Asked before anything else is read, because a newer format may have directives that this one lacks. */
export function requireKnownFormat(fileText: string): void {
  const lines = fileText.split("\n");
  const versions = lines.map((line) => DECLARATION.exec(line)?.[1]);
  const index = versions.findIndex((version) => version !== undefined);
  if (index < 0) {
    throw new LessonError(1, `This is not a lesson: no text cell has the comment <!-- @lesson ${LESSON_FORMAT} -->.`);
  }
  const version = Number(versions[index]);
  if (version > LESSON_FORMAT) {
    throw new LessonError(index + 1, `This lesson is in format ${version}, which needs a newer Bronze Lab.`);
  }
  if (version < 1) throw new LessonError(index + 1, `Give the format's version: @lesson ${LESSON_FORMAT}.`);
}

/** Whether `directive` belonged to the header. */
export function addToHeader(header: Header, directive: Directive): boolean {
  const { name, argument, line } = directive;
  switch (name) {
    case "lesson":
      return true;
    case "id":
      if (!/^[\w-]{1,80}$/.test(argument)) throw new LessonError(line, "An id is letters, digits and hyphens.");
      header.id = argument;
      return true;
    case "compute":
      if (argument !== "classic" && argument !== "serverless") {
        throw new LessonError(line, "Write @compute classic or @compute serverless.");
      }
      header.compute = argument;
      return true;
    case "table":
    case "volume":
      header.names.push(readNamedObject(name, directive, header.names));
      return true;
    case "file":
      header.startingFiles.push(readStartingFile(directive));
      return true;
    default:
      return false;
  }
}

function readNamedObject(kind: NamedObject["kind"], { argument, line }: Directive, known: NamedObject[]): NamedObject {
  const match = /^(\w+)\s+([\w*-]+)\.([\w*-]+)\.([\w*-]+)$/.exec(argument);
  if (!match) throw new LessonError(line, `Write a name and a three-part pattern: @${kind} orders workspace.*.orders.`);
  const [, name, catalog, schema, object] = match;
  if (known.some((each) => each.name === name)) throw new LessonError(line, `The name ${name} is already taken.`);
  return { name, kind, pattern: [catalog, schema, object] };
}

function readStartingFile({ argument: path, body, line }: Directive): StartingFile {
  if (!/^\/.*[^/]$/.test(path) || path.split("/").includes("..")) {
    throw new LessonError(line, "Give the file's whole path: @file /Volumes/workspace/default/raw/a.csv.");
  }
  return { path, text: body && `${body}\n` };
}
