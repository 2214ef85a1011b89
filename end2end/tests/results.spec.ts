import type { Page } from "@playwright/test";
import { expect, expectAccessible, expectNoSidewaysScroll, PHONE, test } from "../support/fixtures";
import type { Product } from "../support/product";

const ARTICLES = [1, 2, 3, 4, 5, 6];

function importRows(product: Product, option: string[], rows: object[]): void {
  const file = product.write("table.jsonl", rows.map((row) => JSON.stringify(row)).join("\n"));
  product.run("import", "s", ...option, file);
}

function importVotes(product: Product, evaluators: number[]): void {
  const votes = evaluators.flatMap((evaluator) =>
    ARTICLES.map((n) => ({
      article_id: `n${n}`,
      evaluator: `e${evaluator}`,
      system_a: "skribent",
      system_b: "en-modell-med-et-svært-langt-navn-7b-instruct",
      choice: n === 1 ? "b" : "a",
      comment: n === 2 ? "Den andre stopper midt i en setning." : "",
    })),
  );
  importRows(product, ["--votes"], votes);
}

async function openResults(product: Product, page: Page): Promise<void> {
  const summaries = ARTICLES.flatMap((n) =>
    [
      { system: "skribent", kind: "human", value: 0.5 },
      { system: "en-modell-med-et-svært-langt-navn-7b-instruct", kind: "model", value: n / 10 },
    ].map((row) => ({ article_id: `n${n}`, ...row })),
  );
  const texts = summaries.map(({ article_id, system, kind }) => ({
    article_id,
    article: `Sak ${article_id}.`,
    system,
    kind,
    summary: `Sammendrag av ${system}.`,
  }));
  importRows(product, [], texts);
  const scores = summaries.map(({ article_id, system, value }) => ({ article_id, system, metric: "support", value }));
  importRows(product, ["--scores"], scores);
  importVotes(product, [1, 2, 3, 4, 5]);
  await product.serve();
  await page.goto(product.run("account", "link", "--public-url", product.url).trim());
  await page.goto(`${product.url}/studies/s/results`);
}

test("the finding follows new votes without a reload", async ({ product, page }) => {
  await openResults(product, page);
  await expect(page.locator("[data-finding]")).toContainText("25 to 5");
  importVotes(product, [6]);
  await expect(page.locator("[data-finding]")).toContainText("30 to 6");
  await expect(page.locator(".chart svg")).toContainText("83.3% of 36");

  await page.getByRole("link", { name: "Stopping" }).click();
  const before = await page.locator("[data-live]").innerText();
  await page.getByLabel("Votes needed for another difference").fill("8");
  importVotes(product, [7]);
  await expect.poll(() => page.locator("[data-live]").innerText()).not.toBe(before);
  await page.getByRole("button", { name: "Add to the table" }).click();
  await expect(page.getByRole("rowheader", { name: "58.0% from 50%" })).toBeVisible();
});

test("every part is accessible and fits a phone", async ({ product, page }) => {
  await page.setViewportSize(PHONE);
  await openResults(product, page);
  const parts = page.getByRole("navigation", { name: "Results" }).getByRole("link");
  for (const name of await parts.allTextContents()) {
    await parts.getByText(name, { exact: true }).click();
    await expect(page.locator(".subtabs [aria-current]")).toHaveText(name);
    await expectNoSidewaysScroll(page);
    await expectAccessible(page);
  }
});

test("a downloaded chart is a whole SVG file", async ({ product, page }) => {
  await openResults(product, page);
  const downloading = page.waitForEvent("download");
  await page.getByRole("link", { name: "Download SVG" }).click();
  const file = `${product.folder}/${(await downloading).suggestedFilename()}`;
  await (await downloading).saveAs(file);
  await page.goto(`file://${file}`);
  await expect(page.locator("svg:root > circle")).toHaveCount(2);
});
