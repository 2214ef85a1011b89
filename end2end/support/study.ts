import { expect, type Page } from "@playwright/test";
import type { Product } from "./product";

const PARAGRAPH =
  "Kommunestyret i Fjordvik vedtok tirsdag å bygge en ny svømmehall på Sørøya. Hallen skal stå ferdig om tre år, " +
  "og ordføreren sier at alle barn i kommunen skal lære å svømme før de går ut av fjerde klasse.";

/** Opens the study `sample` of long invented articles, serves it, and returns its link. */
export async function serveSample(product: Product, articles: number, ...settings: string[]): Promise<string> {
  const rows = Array.from({ length: articles }, (_, n) => n).flatMap((n) =>
    [
      { system: "skribent", kind: "human", summary: `Et utmerket sammendrag av sak ${n}.\n${PARAGRAPH}\n${PARAGRAPH}` },
      { system: "maskin", kind: "model", summary: `Et middels sammendrag av sak ${n} | ${PARAGRAPH.repeat(5)}` },
    ].map((row) => ({
      article_id: `n${n}`,
      article: `Sak ${n} | ${`${PARAGRAPH}\n`.repeat(30)}`,
      language: "nb",
      ...row,
    })),
  );
  product.run("import", "sample", product.write("sample.jsonl", rows.map((row) => JSON.stringify(row)).join("\n")));
  product.run("settings", "sample", ...settings);
  await product.serve();
  return product.run("open", "sample").trim();
}

export function exported(product: Product, study: string, table: string): Record<string, unknown>[] {
  const lines = product.run("export", study, table, "--format", "jsonl").split("\n");
  return lines.filter(Boolean).map((line) => JSON.parse(line));
}

/** Waits until the island has heard from the server what follows the ballot on screen. */
export async function islandReady(page: Page): Promise<void> {
  await expect(page.locator("[data-stage][data-ahead]:not([inert])")).toBeAttached();
}

export async function startVoting(page: Page, link: string): Promise<void> {
  await page.goto(link);
  await page.locator("form[data-start] button").click();
  await islandReady(page);
}

export function choice(page: Page, value: string): ReturnType<Page["locator"]> {
  return page.locator(`button[name=choice][value=${value}]:enabled`);
}

export function sides(page: Page): Promise<string[]> {
  return page.locator("[data-side]").allTextContents();
}
