import { sparkError } from "@/lib/common/errors";
import type { Context } from "@/lib/session/context";

export function refuseOnServerless({ session }: Context, operation: string): void {
  if (session.compute !== "serverless") return;
  throw sparkError("NOT_SUPPORTED_WITH_SERVERLESS", `${operation} is not supported on serverless compute.`, {
    sqlState: "0A000",
  });
}
