import { cellKind } from "@/lib/notebook/cells";
import { parseSource, printSource } from "@/lib/notebook/formats/source";
import { rewriteDirectives, type Directive } from "./directives";

/** A lesson's file again. Without solutions it also lacks wrong answers and teacher's notes: a student's copy. */
export function printLesson(fileText: string, { withSolutions }: { withSolutions: boolean }): string {
  const { language, cells } = parseSource(fileText);
  const rewrite = (directives: Directive[]): Directive[] =>
    withSolutions ? directives : directives.flatMap(forStudents);
  return printSource({
    language,
    cells: cells.map((cell) =>
      cellKind(cell.source, language) === "markdown"
        ? { ...cell, source: rewriteDirectives(cell.source, rewrite) }
        : cell,
    ),
  });
}

function forStudents(directive: Directive): Directive[] {
  if (directive.name === "solution") return [{ ...directive, name: "exercise", argument: "", body: "" }];
  return directive.name === "wrong" || directive.name === "teacher" ? [] : [directive];
}
