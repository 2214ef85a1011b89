import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { Page } from "@playwright/test";
import { signIn } from "../support/console";
import { expect, expectAccessible, expectNoSidewaysScroll, PHONE, test } from "../support/fixtures";
import type { Product } from "../support/product";
import { exported } from "../support/study";

/** A tiny encoder with random weights. */
const MODEL = join(import.meta.dirname, "../../server/inference/tests/inference/encoders/distilbert");

/** Four invented articles in XL-Sum's shape. */
async function openAudit(page: Page, product: Product): Promise<void> {
  const rows = ["The pool is new.", "The old hall is shut.", "A town in May.", "Will the town build a hall?"].map(
    (summary, n) => ({ id: `n${n}`, url: "", title: "", summary, text: `The pool is new. The old hall is shut. ${n}` }),
  );
  const file = product.write("corpus.jsonl", rows.map((row) => JSON.stringify(row)).join("\n"));
  product.run("import", "corpus", file, "--language", "en");
  product.run("score", "corpus", "--metric", `summac-emb:${MODEL}`);
  await product.serve();
  await signIn(page, product);
  await page.goto(`${product.url}/studies/corpus/audit`);
}

test("the count follows the threshold, and the download holds what it counts", async ({ page, product }) => {
  await openAudit(page, product);
  await expect(page.locator("output")).toHaveText("keeps 4 of 4 summaries (100%)");
  const reaching = exported(product, "corpus", "scores").filter((row) => Number(row.value) >= 0.99);
  expect(reaching).toHaveLength(3);
  await page.getByRole("slider").fill("0.99");
  await expect(page.locator("output")).toHaveText("keeps 3 of 4 summaries (75%)");
  const download = page.waitForEvent("download");
  await page.getByRole("button", { name: "Download what is kept" }).click();
  const lines = readFileSync(await (await download).path(), "utf8")
    .trim()
    .split("\n");
  const kept = lines.map((line) => JSON.parse(line));
  expect(kept.map((row) => row.id).sort()).toEqual(reaching.map((row) => row.article_id).sort());
  expect(Object.keys(kept[0])).toEqual(["id", "url", "title", "summary", "text"]);
});

test("every audit page is accessible and fits a phone", async ({ page, product }) => {
  await page.setViewportSize(PHONE);
  await openAudit(page, product);
  for (const link of [/· n2$/, "Faults", "Discrimination", "Consistency"]) {
    await page.getByRole("link", { name: link }).click();
    await expectAccessible(page);
    await expectNoSidewaysScroll(page);
  }
});
