"use client";

import { useCallback, useEffect, useState } from "react";
import { messageOf } from "@/lib/common/errors";
import type { EngineMethod, EngineParams, EngineResult } from "@/lib/engine/protocol";
import type { Kernel } from "@/lib/kernel/kernel";
import { isRunBrief, stateWhere } from "@/lib/notebook/state";
import { useNotebookStore } from "./context";

/** Both are undefined until the first answer. */
export interface Answer<T> {
  data?: T;
  error?: string;
}

/** Views share the engine with the learner's cells, so they pause between questions, and longer after a slow one. */
const pauseAfter = (milliseconds: number): number => Math.min(1500, Math.max(250, 8 * milliseconds));

export function useEngine(): Kernel["request"] {
  const store = useNotebookStore();
  return useCallback(
    (method, params) =>
      store.getState().kernel?.request(method, params) ?? Promise.reject(new Error("The workspace is not open yet.")),
    [store],
  );
}

/**
 * Asks the engine once it is ready, and again after the workspace changes. Undefined `params` ask nothing.
 * Neither the question nor the drawing of its answer gets in the way of a brief run.
 */
export function useEngineQuery<Method extends EngineMethod>(
  method: Method,
  params: EngineParams<Method> | undefined,
): Answer<EngineResult<Method>> {
  type Result = EngineResult<Method>;
  const store = useNotebookStore();
  const question = params === undefined ? undefined : JSON.stringify([method, params]);
  const [answer, setAnswer] = useState<Answer<Result> & { question?: string }>({});

  useEffect(() => {
    if (question === undefined) return;
    const [askedMethod, askedParams] = JSON.parse(question) as [Method, EngineParams<Method>];
    let isWanted = true;
    let isAsking = false;
    let answeredVersion = -1;

    async function refresh(): Promise<void> {
      const state = store.getState();
      const { kernel, kernelState, workspaceVersion } = state;
      if (!isWanted || isAsking || !kernel || kernelState.phase !== "ready") return;
      if (workspaceVersion === answeredVersion || isRunBrief(state)) return;
      isAsking = true;
      const askedAt = performance.now();
      const next = await kernel.request(askedMethod, askedParams).then(
        (data): Answer<Result> => ({ data }),
        (error: unknown): Answer<Result> => ({ error: messageOf(error) }),
      );
      answeredVersion = workspaceVersion;
      const pause = pauseAfter(performance.now() - askedAt);
      await stateWhere(store, (now) => !isRunBrief(now));
      if (isWanted) setAnswer({ ...next, question });
      await new Promise((resume) => setTimeout(resume, pause));
      isAsking = false;
      void refresh();
    }

    void refresh();
    const unsubscribe = store.subscribe(() => void refresh());
    return () => {
      isWanted = false;
      unsubscribe();
    };
  }, [store, question]);

  return answer.question === question ? answer : {};
}
