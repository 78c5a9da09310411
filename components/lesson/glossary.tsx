import Link from "next/link";
import type { ReactNode } from "react";
import { Page } from "@/components/shell/page";
import { InlineText } from "@/components/ui/markdown";
import { COURSE, lessonPath } from "@/lib/lessons/course";
import { GLOSSARY } from "@/lib/lessons/glossary";
import styles from "./reference.module.css";

export function Glossary(): ReactNode {
  return (
    <Page>
      <h1 className={styles.title}>Glossary</h1>
      <dl className={styles.glossary}>
        {GLOSSARY.map(({ id, name, meaning, lesson }) => (
          <div key={id} id={id}>
            <dt>{name}</dt>
            <dd>
              <InlineText text={meaning} />{" "}
              <Link href={lessonPath(lesson)} prefetch={false}>
                Lesson {COURSE.findIndex((each) => each.id === lesson) + 1}
              </Link>
            </dd>
          </div>
        ))}
      </dl>
    </Page>
  );
}
