"use client";

import { Check, Copy, Download } from "lucide-react";
import { useState, type ReactNode } from "react";
import { Banner } from "@/components/ui/banner";
import { Button } from "@/components/ui/button";
import { Dialog } from "@/components/ui/dialog";
import { download } from "@/components/ui/download";
import { useLoaded } from "@/components/ui/use-loaded";
import { countOf } from "@/lib/common/text";
import { parseLesson } from "@/lib/lessons/format/parse";
import { lessonFileName, lessonLink, MAX_LINK_CHARACTERS, studentCopy } from "@/lib/teaching/hand-out";
import styles from "./teaching.module.css";

export function HandOutDialog({ source, onClose }: { source(): Promise<string>; onClose(): void }): ReactNode {
  const { value, problem } = useLoaded("", async () => {
    const text = await source();
    parseLesson(text);
    return { text, link: await lessonLink(text, location.origin) };
  });
  return (
    <Dialog title="Hand out this lesson" onClose={onClose}>
      {problem && <Banner tone="danger">{problem}</Banner>}
      {value && (
        <div className={styles.stack}>
          <p>Students get the steps, checks and hints, without the solutions or your notes.</p>
          <Link link={value.link} />
          <div className={styles.buttons}>
            <Button
              icon={Download}
              onClick={() => download(lessonFileName(value.text, "student"), studentCopy(value.text))}
            >
              Students’ file
            </Button>
            <Button
              variant="ghost"
              icon={Download}
              onClick={() => download(lessonFileName(value.text, "teacher"), value.text)}
            >
              Teacher’s file, with solutions
            </Button>
          </div>
        </div>
      )}
    </Dialog>
  );
}

function Link({ link }: { link: string }): ReactNode {
  const [isCopied, setCopied] = useState(false);
  if (link.length > MAX_LINK_CHARACTERS) {
    return (
      <Banner tone="warning">
        This lesson is too long for a link: it needs {countOf(link.length, "character")}, and links over{" "}
        {MAX_LINK_CHARACTERS.toLocaleString("en-US")} tend to be cut short. Hand out the file.
      </Banner>
    );
  }
  return (
    <>
      <div className={styles.buttons}>
        <input aria-label="Link to the lesson" readOnly value={link} onFocus={({ target }) => target.select()} />
        <Button
          variant="primary"
          icon={isCopied ? Check : Copy}
          onClick={() => void navigator.clipboard.writeText(link).then(() => setCopied(true))}
        >
          {isCopied ? "Copied" : "Copy link"}
        </Button>
      </div>
      {["localhost", "127.0.0.1"].includes(location.hostname) && (
        <Banner>
          This link works only where Bronze Lab runs at {location.host}. For a class, make it on your hosted copy, or
          hand out the file.
        </Banner>
      )}
    </>
  );
}
