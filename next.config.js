/** @type {import("next").NextConfig} */
const config = {
  output: "export",
  distDir: process.env.SITE_DIR,
  trailingSlash: true,
  basePath: process.env.BASE_PATH ?? "",
  env: { NEXT_PUBLIC_BASE_PATH: process.env.BASE_PATH ?? "" },
  // `npm test` checks types; doing it here too would only slow the first `npm start`.
  typescript: { ignoreBuildErrors: true },
};

export default config;
