"use client";

import { useEffect, useEffectEvent, useState, type ReactNode } from "react";
import { messageOf, SparkError } from "@/lib/common/errors";
import { Banner } from "./banner";
import { InlineText } from "./markdown";

const textOf = (error: unknown): string => (error instanceof SparkError ? error.text : messageOf(error));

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
        (error: unknown) => setState({ text: textOf(error), hasFailed: true }),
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

/** What `load` gives for `key`. Both parts are undefined until it has answered. */
export function useLoaded<T>(key: string, load: () => Promise<T>): { value?: T; problem?: string } {
  const [loaded, setLoaded] = useState<{ key: string; value?: T; problem?: string }>();
  const start = useEffectEvent(load);
  useEffect(() => {
    let isWanted = true;
    start().then(
      (value) => isWanted && setLoaded({ key, value }),
      (error) => isWanted && setLoaded({ key, problem: textOf(error) }),
    );
    return () => void (isWanted = false);
  }, [key]);
  return loaded?.key === key ? loaded : {};
}
