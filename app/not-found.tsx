import { Compass } from "lucide-react";
import type { ReactNode } from "react";
import { DeadEnd } from "@/components/shell/dead-end";

export default function NotFound(): ReactNode {
  return <DeadEnd icon={Compass} title="There is no page at this address" />;
}
