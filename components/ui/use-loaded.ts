"use client";

import { useEffect, useEffectEvent, useState } from "react";
import { plainMessageOf } from "@/lib/kernel/errors";

/** What `load` gives for `key`. Both parts are undefined until it has answered. */
export function useLoaded<T>(key: string, load: () => Promise<T>): { value?: T; problem?: string } {
  const [loaded, setLoaded] = useState<{ key: string; value?: T; problem?: string }>();
  const start = useEffectEvent(load);
  useEffect(() => {
    let isWanted = true;
    start().then(
      (value) => isWanted && setLoaded({ key, value }),
      (error) => isWanted && setLoaded({ key, problem: plainMessageOf(error) }),
    );
    return () => void (isWanted = false);
  }, [key]);
  return loaded?.key === key ? loaded : {};
}
