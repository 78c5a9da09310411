import { Compass } from "lucide-react";
import type { ReactNode } from "react";
import { Page } from "@/components/shell/page";
import { ButtonLink } from "@/components/ui/button";
import { EmptyState } from "@/components/ui/empty-state";

export default function NotFound(): ReactNode {
  return (
    <Page>
      <h1 className="visually-hidden">Page not found</h1>
      <EmptyState
        icon={Compass}
        title="There is no page at this address"
        actions={<ButtonLink href="/">Go to the home page</ButtonLink>}
      />
    </Page>
  );
}
