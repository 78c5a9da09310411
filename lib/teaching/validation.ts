import { startKernel } from "@/lib/kernel/start";
import type { Lesson } from "@/lib/lessons/lesson";
import { validateLesson, type Problem } from "@/lib/lessons/validate";

/** Plays `lesson` in a workspace in memory. `signal` ends it early. */
export async function validateApart(
  lesson: Lesson,
  onStepDone: (count: number) => void,
  signal: AbortSignal,
): Promise<Problem[]> {
  const kernel = startKernel({
    workspaceId: "validation",
    isTemporary: true,
    compute: lesson.compute,
    notebookPath: () => `/${lesson.id}`,
    findNotebook: async () => undefined,
  });
  signal.addEventListener("abort", () => kernel.dispose());
  try {
    let done = 0;
    return (await validateLesson(kernel, lesson, () => onStepDone(++done))).flatMap(({ problems }) => problems);
  } finally {
    kernel.dispose();
  }
}
