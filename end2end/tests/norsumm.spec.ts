import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "../support/fixtures";
import { referenceFile } from "../support/product";
import { choice, exported, islandReady, sides } from "../support/study";

const words = (text: string) => text.match(/[\p{L}\p{N}]+/gu)!.join(" ");

test(
  "30 votes for the human side of NorSumm are 30 to 0, and the evaluator learns nothing",
  { tag: "@reference" },
  async ({ page, browser, product }) => {
    const files = ["NorSumm_dev.json", "NorSumm_test.json", "predictions.tsv"].map((name) =>
      referenceFile(`data/norsumm/${name}`),
    );
    const articles: { summaries_nb: Record<string, string>[] }[] = JSON.parse(readFileSync(files[0], "utf8"));
    const byPeople = new Set(articles.flatMap((article) => article.summaries_nb.flatMap(Object.values)).map(words));
    product.run("import", "norsumm", ...files);
    await product.serve();

    const received: string[] = [];
    await page.route("**/*", async (route) => {
      const response = await route.fetch({ maxRedirects: 0 });
      received.push(response.url(), JSON.stringify(response.headersArray()), (await response.body()).toString());
      await route.fulfill({ response });
    });
    const link = product.run("open", "norsumm").trim();
    await page.goto(link);
    await page.getByRole("button", { name: "Start" }).click();
    // Playwright does not route the request that follows a redirect, so those pages are fetched again.
    await page.reload();
    for (let pair = 1; pair <= 30; pair++) {
      await expect(page.locator("#progress")).toHaveText(`Pair ${pair} of 30`);
      await islandReady(page);
      const shown = await sides(page);
      expect(shown.join()).not.toMatch(/[\n|“”]/);
      const panes = await page
        .locator(".summary")
        .evaluateAll((panes) => panes.map((pane) => pane.querySelectorAll("*").length));
      expect(panes[0]).toBe(panes[1]);
      const recognised = shown.map((text) => byPeople.has(words(text)));
      expect(recognised.filter(Boolean)).toHaveLength(1);
      await choice(page, recognised[0] ? "a" : "b").click();
    }
    await expect(page.locator("main")).toContainText("Votes saved: 30.");
    await page.goto(`${link}/about`);

    const everything = received.join("\n");
    expect(everything.match(/data-side="a"/g)!.length).toBeGreaterThanOrEqual(30);
    expect(everything).toContain("\0asm");
    const telling = everything.match(
      /writer\d|viking-13b|lumiopen|norallm|normistral|norbloom|norsumm|\b(human|model)s?\b/gi,
    );
    // One article quotes the words "What Are Humans?".
    expect(telling?.filter((word) => word !== "Humans") ?? []).toEqual([]);
    const query = "SELECT id FROM summaries UNION ALL SELECT id FROM systems UNION ALL SELECT id FROM pairs";
    const ids = execFileSync("sqlite3", [join(product.folder, "blindpair.db"), query], { encoding: "utf8" })
      .trim()
      .split("\n");
    expect(ids.length).toBeGreaterThan(468);
    expect(ids.filter((id) => everything.includes(id))).toEqual([]);

    const report = JSON.parse(product.run("report", "norsumm", "--format", "json"));
    expect(report.human_vs_model).toMatchObject({ comparisons: 30, human_wins: 30, ties: 0, model_wins: 0 });
    expect(product.run("report", "norsumm")).toContain("30 to 0");
    expect(exported(product, "norsumm", "votes").map((vote) => String(vote.winner).slice(0, -1))).toEqual(
      Array(30).fill("writer"),
    );
    const organiser = await browser.newPage();
    await organiser.goto(/Organiser's link.*: (\S+)/.exec(product.printed)![1]);
    await organiser.goto(`${product.url}/studies/norsumm/results`);
    await expect(organiser.locator("main")).toContainText("30 to 0");
  },
);
