"use client";

import { useCallback, useEffect, useState } from "react";
import { messageOf } from "@/lib/common/errors";
import { OWN_WORKSPACE } from "@/lib/notebook/notebook";
import type { NotebookText } from "@/lib/notebook/saving/library";
import { listNotebooks } from "@/lib/notebook/saving/saved-notebooks";

interface Listing {
  /** Undefined until they have been read. */
  notebooks?: NotebookText[];
  error?: string;
}

export function useOwnNotebooks(): Listing & { refresh(): void } {
  const [listing, setListing] = useState<Listing>({});
  const refresh = useCallback(() => {
    listNotebooks(OWN_WORKSPACE).then(
      (notebooks) => setListing({ notebooks }),
      (error: unknown) => setListing({ error: `Your notebooks could not be read. ${messageOf(error)}` }),
    );
  }, []);

  useEffect(() => {
    refresh();
    // Another tab may have changed them meanwhile.
    addEventListener("focus", refresh);
    return () => removeEventListener("focus", refresh);
  }, [refresh]);

  return { ...listing, refresh };
}
