"use client";

import { ArrowLeft } from "lucide-react";
import { useEffect, type ReactNode } from "react";
import { LessonScreen } from "@/components/lesson/lesson-screen";
import { useNotebook, useNotebookActions } from "@/components/notebook/context";
import { Page } from "@/components/shell/page";
import { Badge } from "@/components/ui/badge";
import { Banner } from "@/components/ui/banner";
import { Button } from "@/components/ui/button";
import { useLoaded } from "@/components/ui/use-loaded";
import { messageOf } from "@/lib/common/errors";
import { freshLesson } from "@/lib/lessons/open-lesson";
import { newNotebook } from "@/lib/notebook/notebook";
import { loadHandIn, type Reviewed } from "@/lib/teaching/review";

/** A student's notebook and workspace, read-only and in memory, with the teacher's own check results. */
export function HandInViewer({
  source,
  student,
  onClose,
}: {
  source: string;
  student: Reviewed;
  onClose(): void;
}): ReactNode {
  const { value, problem } = useLoaded("", async () => {
    const handIn = await loadHandIn(student.file);
    const fresh = freshLesson("hand-in", source);
    const notebook = newNotebook({ ...fresh.notebook, cells: handIn.cells() });
    const opened = { ...fresh, progress: student.progress, notebook };
    return { opened, workspace: handIn.workspace };
  });
  const back = (
    <Button icon={ArrowLeft} onClick={onClose}>
      Back to the class
    </Button>
  );
  if (problem) {
    return (
      <Page>
        <Banner tone="danger" actions={back}>
          {student.file.name} cannot be shown. {problem}
        </Banner>
      </Page>
    );
  }
  return (
    value && (
      <LessonScreen
        readOnly
        opened={value.opened}
        toolbar={
          <>
            <WorkspaceOf bytes={value.workspace} />
            <Badge tone="accent">{student.record.student}, read-only</Badge>
            {back}
          </>
        }
      />
    )
  );
}

function WorkspaceOf({ bytes }: { bytes: Uint8Array }): null {
  const kernel = useNotebook((state) => state.kernel);
  const { setNotice } = useNotebookActions();
  useEffect(() => {
    kernel?.request("importWorkspace", { bytes }).catch((error) => setNotice(messageOf(error)));
  }, [kernel, bytes, setNotice]);
  return null;
}
