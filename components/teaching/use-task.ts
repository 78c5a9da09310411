"use client";

import { useEffect, useEffectEvent, useState } from "react";
import { messageOf, SparkError } from "@/lib/common/errors";

const textOf = (error: unknown): string => (error instanceof SparkError ? error.text : messageOf(error));

interface Task {
  isBusy: boolean;
  problem?: string;
  /** Never rejects: a failure becomes `problem`. */
  run(work: () => Promise<unknown>): Promise<void>;
}

export function useTask(): Task {
  const [state, setState] = useState<Omit<Task, "run">>({ isBusy: false });
  async function run(work: () => Promise<unknown>): Promise<void> {
    setState({ isBusy: true });
    setState(
      await work().then(
        () => ({ isBusy: false }),
        (error) => ({ isBusy: false, problem: textOf(error) }),
      ),
    );
  }
  return { ...state, run };
}

/** What `load` gives for `key`. Both parts are undefined until it has answered. */
export function useLoaded<T>(key: string, load: () => Promise<T>): { value?: T; problem?: string } {
  const [loaded, setLoaded] = useState<{ key: string; value?: T; problem?: string }>();
  const start = useEffectEvent(load);
  useEffect(() => {
    start().then(
      (value) => setLoaded({ key, value }),
      (error) => setLoaded({ key, problem: textOf(error) }),
    );
  }, [key]);
  return loaded?.key === key ? loaded : {};
}
