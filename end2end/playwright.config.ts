import { defineConfig } from "@playwright/test";
import which from "which";

export default defineConfig({
  testDir: "tests",
  fullyParallel: true,
  forbidOnly: true,
  workers: 2,
  timeout: 120_000,
  expect: { timeout: 15_000 },
  reporter: "list",
  use: {
    viewport: { width: 1280, height: 800 },
    launchOptions: {
      // With none of these, Playwright takes the Chromium that it installed itself.
      executablePath: process.env.CHROMIUM ?? which.sync("chromium", { nothrow: true }) ?? undefined,
      args: ["--disable-quic"],
    },
  },
});
