"use client";

import type { ReactNode } from "react";
import { useNotebook } from "@/components/notebook/context";
import { Banner } from "@/components/ui/banner";
import { Button } from "@/components/ui/button";
import { lostDefinitions } from "@/lib/lessons/guide";
import { isLocked } from "@/lib/notebook/state";
import { useGuide, useGuideState } from "./guide-context";
import styles from "./lesson.module.css";

export function LessonBanners({ onUpdate }: { onUpdate(): void }): ReactNode {
  const guide = useGuide();
  const state = useGuideState((whole) => whole);
  const locked = useNotebook(isLocked);
  const hasLostVariables = useNotebook(({ runs }) => lostDefinitions(state, runs).length > 0);
  if (locked) return null;
  return (
    <>
      {state.newerSource !== undefined && (
        <div className={styles.banner}>
          <Banner
            tone="warning"
            actions={
              <Button size="small" onClick={onUpdate}>
                Start the new version
              </Button>
            }
          >
            This lesson has changed since you began it. You are working in the older version.
          </Banner>
        </div>
      )}
      {hasLostVariables && (
        <div className={styles.stickyBanner}>
          <Banner
            actions={
              <Button size="small" variant="primary" onClick={() => void guide.rebuild()}>
                Rebuild variables
              </Button>
            }
          >
            Your files and tables are safe, but Python has started afresh. Rebuilding lands and loads nothing.
          </Banner>
        </div>
      )}
    </>
  );
}
