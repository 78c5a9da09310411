/** Reads a class's hand-ins. One that cannot be marked is named, and the rest go on. */
import { sparkError } from "@/lib/common/errors";
import { LIMITS, limitExceeded, megabytes } from "@/lib/common/limits";
import { EngineClient } from "@/lib/kernel/engine-client";
import { plainMessageOf } from "@/lib/kernel/errors";
import type { Platform } from "@/lib/kernel/platform";
import { parseLesson } from "@/lib/lessons/format/parse";
import type { Lesson } from "@/lib/lessons/lesson";
import { lessonDigest, readHandIn, type HandIn, type HandInRecord } from "./hand-in";
import { markHandIn, type Marked } from "./marking";

/** A stored view can hold a query that never ends. */
const MARKING_SECONDS = 60;

export interface Reviewed extends Marked {
  file: File;
  record: HandInRecord;
}

export interface ClassReview {
  lesson: Lesson;
  /** By name. */
  students: Reviewed[];
  problems: { file: string; text: string }[];
}

export async function loadHandIn(file: File): Promise<HandIn> {
  if (file.size > LIMITS.fileBytes) throw limitExceeded("It", megabytes(LIMITS.fileBytes));
  return readHandIn(new Uint8Array(await file.arrayBuffer()));
}

export class Reviewer {
  private review: ClassReview;
  private readonly digest: string;
  private engine?: EngineClient;

  constructor(
    private readonly platform: Platform,
    teacherSource: string,
  ) {
    this.review = { lesson: parseLesson(teacherSource), students: [], problems: [] };
    this.digest = lessonDigest(teacherSource);
  }

  /** Gives the review so far. Call it for one file at a time. */
  async add(file: File): Promise<ClassReview> {
    try {
      await this.include(file);
    } catch (error) {
      this.setAside(file, plainMessageOf(error));
    }
    return this.review;
  }

  dispose(): void {
    this.engine?.terminate();
    this.engine = undefined;
  }

  private async include(file: File): Promise<void> {
    const handIn = await loadHandIn(file);
    const { record } = handIn;
    if (record.lesson.id !== this.review.lesson.id)
      throw new Error(`It is for another lesson, “${record.lesson.title}”.`);
    const twin = this.review.students.find(
      (each) => sameStudent(each.record, record) && each.record.startedAt === record.startedAt,
    );
    if (twin && twin.record.createdAt >= record.createdAt) throw new Error(duplicateOf(twin.file, record));

    const marked = await this.mark(handIn);
    if (record.lesson.digest !== this.digest) marked.remarks.push("Made with another version of this lesson.");
    if (twin) this.setAside(twin.file, duplicateOf(file, record));
    const others = this.review.students.filter((each) => each !== twin);
    if (others.some((each) => sameStudent(each.record, record)))
      marked.remarks.push("Another hand-in has the same name.");
    const students = [...others, { ...marked, file, record }].sort((a, b) =>
      a.record.student.localeCompare(b.record.student),
    );
    this.review = { ...this.review, students };
  }

  private async mark(handIn: HandIn): Promise<Marked> {
    const engine = (this.engine ??= new EngineClient(this.platform));
    const tooSlow = sparkError("OPERATION_CANCELED", `Marking it took more than ${MARKING_SECONDS} seconds.`);
    const timer = setTimeout(() => engine.terminate(tooSlow), MARKING_SECONDS * 1000);
    try {
      const marked = await markHandIn(engine, this.review.lesson, handIn);
      // A check treats a failed query as a wrong answer, so ask whether the engine itself still answers.
      await engine.request("resetWorkspace", {});
      return marked;
    } catch (error) {
      this.dispose();
      throw error;
    } finally {
      clearTimeout(timer);
    }
  }

  private setAside({ name }: File, text: string): void {
    this.review = { ...this.review, problems: [...this.review.problems, { file: name, text }] };
  }
}

const sameStudent = (a: HandInRecord, b: HandInRecord): boolean =>
  a.student.localeCompare(b.student, undefined, { sensitivity: "accent" }) === 0;

const duplicateOf = (kept: File, { student }: HandInRecord): string =>
  `It is a duplicate: ${student}’s latest hand-in, ${kept.name}, is the one that counts.`;
