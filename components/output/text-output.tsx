"use client";

import { useLayoutEffect, useRef, type ReactNode } from "react";
import { Button } from "@/components/ui/button";
import { classNames } from "@/components/ui/class-names";
import { download } from "@/components/ui/download";
import { shorten, withTerminalCodesApplied } from "@/lib/notebook/terminal-text";
import styles from "./output.module.css";

export function TextOutput({ text, isWarning }: { text: string; isWarning?: boolean }): ReactNode {
  const box = useRef<HTMLPreElement>(null);
  const shownText = useRef(text);
  const isFollowing = useRef(true);
  const shortened = shorten(text);

  // Text that is still growing keeps its end in view, until the learner scrolls away from it.
  useLayoutEffect(() => {
    if (text !== shownText.current && isFollowing.current) box.current?.scrollTo({ top: box.current.scrollHeight });
    shownText.current = text;
  }, [text]);

  return (
    <>
      <pre
        ref={box}
        tabIndex={0}
        className={classNames(styles.text, isWarning && styles.warning, /^\+-+\+/m.test(shortened) && styles.unwrapped)}
        onScroll={({ currentTarget: { scrollTop, clientHeight, scrollHeight } }) => {
          isFollowing.current = scrollTop + clientHeight >= scrollHeight - 4;
        }}
      >
        {withTerminalCodesApplied(shortened)}
      </pre>
      {shortened !== text && (
        <Button size="small" onClick={() => download("output.txt", text, "text/plain")}>
          Download the whole output
        </Button>
      )}
    </>
  );
}
