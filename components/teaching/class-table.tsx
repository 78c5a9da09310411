import { CircleCheck, CircleX, Minus } from "lucide-react";
import type { ReactNode } from "react";
import { InlineText } from "@/components/ui/markdown";
import { countOf } from "@/lib/common/text";
import type { Step } from "@/lib/lessons/lesson";
import { progressOf, type Progress } from "@/lib/lessons/progress";
import { checkedSteps } from "@/lib/teaching/marking";
import type { ClassReview, Reviewed } from "@/lib/teaching/review";
import { commonErrors, scoreOf, stuckSteps, verdictOf, wrongPredictions, type Finding } from "@/lib/teaching/summary";
import styles from "./class-table.module.css";

const ICONS = { passed: CircleCheck, failed: CircleX, "not tried": Minus };
const FINDINGS_SHOWN = 4;

export function ClassTable({
  review: { lesson, students },
  onOpen,
}: {
  review: ClassReview;
  onOpen(student: Reviewed): void;
}): ReactNode {
  const steps = checkedSteps(lesson);
  return (
    <div className={styles.scroller} tabIndex={0} role="group" aria-label="Marks">
      <table className={styles.table} aria-label="Students by step">
        <thead>
          <tr>
            <th scope="col">Student</th>
            <th scope="col">Passed</th>
            {steps.map(({ id, title }) => (
              <th key={id} scope="col">
                {title}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {students.map((student) => (
            <tr key={`${student.record.student} ${student.record.startedAt}`}>
              <th scope="row">
                <button type="button" title="Open this hand-in" onClick={() => onOpen(student)}>
                  {student.record.student}
                </button>
                {student.remarks.map((remark) => (
                  <small key={remark}>{remark}</small>
                ))}
              </th>
              <td>
                {scoreOf(student.progress, steps)} of {steps.length}
              </td>
              {steps.map((step) => (
                <Mark key={step.id} progress={student.progress} step={step} />
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}

function Mark({ progress, step }: { progress: Progress; step: Step }): ReactNode {
  const verdict = verdictOf(progress, step);
  const Icon = ICONS[verdict];
  const { attempts, hintsUsed, sawSolution } = progressOf(progress, step);
  const effort = [
    attempts > 1 && `${attempts} tries`,
    hintsUsed > 0 && countOf(hintsUsed, "hint"),
    sawSolution && "saw solution",
  ];
  return (
    <td data-verdict={verdict}>
      <Icon size={17} role="img" aria-label={verdict} />
      <small>{effort.filter(Boolean).join(", ")}</small>
    </td>
  );
}

export function ClassFindings({ review }: { review: ClassReview }): ReactNode {
  return (
    <div className={styles.findings}>
      <Findings title="Where most were stuck" none="Nobody was stuck." findings={stuckSteps(review)} />
      <Findings title="Commonest errors" none="Nobody met an error." findings={commonErrors(review)} />
      <Findings title="Wrong predictions" none="No prediction was wrong." findings={wrongPredictions(review)} />
    </div>
  );
}

function Findings({ title, none, findings }: { title: string; none: string; findings: Finding[] }): ReactNode {
  return (
    <section aria-label={title}>
      <h2>{title}</h2>
      {findings.length === 0 && <small>{none}</small>}
      <ol>
        {findings.slice(0, FINDINGS_SHOWN).map(({ label, detail, students }, index) => (
          <li key={index}>
            <span>
              <InlineText text={label} /> <small>{detail}</small>
            </span>
            <b>{countOf(students, "student")}</b>
          </li>
        ))}
      </ol>
    </section>
  );
}
