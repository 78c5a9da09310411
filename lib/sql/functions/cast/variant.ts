import { notSupported } from "@/lib/common/errors";
import type { Conversion } from "./conversion";

export function fromVariant(_: Conversion): string {
  throw notSupported("a cast from VARIANT");
}

export function toVariant(_: Conversion): string {
  throw notSupported("a cast to VARIANT");
}
