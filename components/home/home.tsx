import { ArrowRight, GraduationCap } from "lucide-react";
import type { ReactNode } from "react";
import { LessonList } from "@/components/lesson/lesson-list";
import { Page } from "@/components/shell/page";
import { MoveWork } from "@/components/teaching/move-work";
import { ButtonLink } from "@/components/ui/button";
import { COURSE, lessonPath } from "@/lib/lessons/course";
import { HeroPicture } from "./hero-picture";
import styles from "./home.module.css";
import { OwnNotebooks } from "./own-notebooks";
import { StorageUsage } from "./storage-usage";

export function Home(): ReactNode {
  const [first] = COURSE;
  return (
    <Page>
      <section className={styles.hero}>
        <div>
          <h1>
            Learn Auto Loader by <em>watching it work</em>
          </h1>
          <p>Run real PySpark and Databricks SQL in your browser, and see the checkpoint that Databricks hides.</p>
          <div className={styles.start}>
            <ButtonLink href={lessonPath(first.id)} variant="primary" size="large">
              Start lesson 1 <ArrowRight aria-hidden />
            </ButtonLink>
            <span>{first.minutes} minutes. No account, nothing to install.</span>
          </div>
        </div>
        <HeroPicture />
      </section>
      <section aria-labelledby="lessons" className={styles.section}>
        <div className={styles.heading}>
          <h2 id="lessons">Lessons</h2>
          <ButtonLink href="/open/" icon={GraduationCap}>
            Add your teacher’s lesson
          </ButtonLink>
        </div>
        <LessonList />
      </section>
      <OwnNotebooks />
      <section aria-labelledby="computer" className={styles.section}>
        <div className={styles.heading}>
          <h2 id="computer">This computer</h2>
        </div>
        <MoveWork />
        <StorageUsage />
      </section>
    </Page>
  );
}
