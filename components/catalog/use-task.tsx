"use client";

import { useState, type ReactNode } from "react";
import { Banner } from "@/components/ui/banner";
import { InlineText } from "@/components/ui/markdown";
import { messageOf } from "@/lib/common/errors";

interface Task {
  /** Does `work`, which may resolve to a sentence about what it did. */
  run(work: () => Promise<string | undefined>): void;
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
        (text) => setState({ text }),
        (error: unknown) => setState({ text: messageOf(error), hasFailed: true }),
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
