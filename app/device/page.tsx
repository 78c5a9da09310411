import type { Metadata } from "next";
import type { ReactNode } from "react";
import { DeviceCheck } from "@/components/offline/device-check";
import { Page } from "@/components/shell/page";

export const metadata: Metadata = { title: "Check this device" };

export default function DevicePage(): ReactNode {
  return (
    <Page>
      <DeviceCheck />
    </Page>
  );
}
