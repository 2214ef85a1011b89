import { expect, type Page } from "@playwright/test";
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { expectAccessible, expectNoSidewaysScroll, PHONE } from "./fixtures";
import type { Product } from "./product";

export async function signIn(page: Page, product: Product): Promise<void> {
  await page.goto(product.run("account", "link").trim());
}

export async function press(page: Page, name: string): Promise<void> {
  await page.getByRole("button", { name, exact: true }).click();
}

export async function openTab(page: Page, name: string): Promise<void> {
  await page.getByRole("navigation").getByRole("link", { name, exact: true }).click();
}

/** The page shows `text`, is accessible, and fits a phone. */
export async function expectSoundPage(page: Page, text: string | RegExp): Promise<void> {
  await expect(page.locator("main")).toContainText(text);
  await expectAccessible(page);
  const size = page.viewportSize() ?? PHONE;
  await page.setViewportSize(PHONE);
  await expectNoSidewaysScroll(page);
  await page.setViewportSize(size);
}

/** A stand-in for an OpenAI-compatible server, which answers only as many requests as it is allowed. */
export class SlowEndpoint {
  allowed = 0;
  private readonly server = createServer((request, response) => {
    request.resume();
    const timer = setInterval(() => {
      if (this.allowed <= 0 || response.writableEnded) return;
      this.allowed -= 1;
      const message = { role: "assistant", content: "Kommunen har gjort et middels vedtak." };
      response.end(JSON.stringify({ choices: [{ message, finish_reason: "stop" }] }));
    }, 400);
    response.on("close", () => clearInterval(timer));
  });

  async listen(): Promise<string> {
    await once(this.server.listen(0, "127.0.0.1").unref(), "listening");
    return `http://127.0.0.1:${(this.server.address() as AddressInfo).port}/v1`;
  }
}
