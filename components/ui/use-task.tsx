"use client";

import { useState, type ReactNode } from "react";
import { plainMessageOf } from "@/lib/kernel/errors";
import { Banner } from "./banner";
import { InlineText } from "./markdown";

interface Task {
  /** Does `work`, which may resolve to a sentence about what it did. */
  run(work: () => Promise<unknown>): void;
  isBusy: boolean;
  /** The latest sentence or error, as a banner. */
  outcome: ReactNode;
}

export function useTask(): Task {
  const [state, setState] = useState<{ isBusy?: boolean; text?: string; hasFailed?: boolean }>({});
  return {
    run(work) {
      setState({ isBusy: true });
      work().then(
        (result) => setState(typeof result === "string" ? { text: result } : {}),
        (error: unknown) => setState({ text: plainMessageOf(error), hasFailed: true }),
      );
    },
    isBusy: state.isBusy ?? false,
    outcome: state.text && (
      <Banner tone={state.hasFailed ? "danger" : "success"} onDismiss={() => setState({})}>
        <InlineText text={state.text} />
      </Banner>
    ),
  };
}
