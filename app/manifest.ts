import type { MetadataRoute } from "next";
import { assetUrl } from "@/lib/common/asset-url";

export const dynamic = "force-static";

export default function manifest(): MetadataRoute.Manifest {
  return {
    name: "Bronze Lab",
    short_name: "Bronze Lab",
    description: "Learn incremental ingestion with Auto Loader, in your browser.",
    start_url: assetUrl("/"),
    scope: assetUrl("/"),
    display: "standalone",
    background_color: "#faf7f2",
    theme_color: "#96501a",
    icons: [{ src: assetUrl("icon.svg"), sizes: "any", type: "image/svg+xml" }],
  };
}
