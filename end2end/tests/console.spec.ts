import type { Page } from "@playwright/test";
import { readFileSync } from "node:fs";
import { expectSoundPage, openTab, press, signIn, SlowEndpoint } from "../support/console";
import { expect, test } from "../support/fixtures";
import { choice, exported, islandReady, serveSample, sides, startVoting } from "../support/study";

const ARTICLES = 8;
const TABLE = [
  "nr;brødtekst;desken",
  ...Array.from(
    { length: ARTICLES },
    (_, n) => `s${n};Kommunen vedtok sak ${n} på tirsdag.;Et utmerket vedtak i sak ${n}.`,
  ),
].join("\r\n");

async function voteForThePerson(page: Page): Promise<void> {
  const before = await sides(page);
  await choice(page, before[0]?.includes("utmerket") ? "a" : "b").click();
  await expect.poll(() => sides(page)).not.toEqual(before);
  await islandReady(page);
}

test("an organiser runs a whole study in the browser", async ({ page, browser, product }) => {
  const endpoint = new SlowEndpoint();
  product.run("endpoints", "add", "lab", await endpoint.listen(), "--concurrency", "1");
  await product.serve();
  await page.goto(/\S+\/sign-in\/\S+/.exec(product.printed)?.[0] ?? "");

  await test.step("new study", async () => {
    await page.getByLabel("Name").fill("Fjordvik på prøve");
    await press(page, "Create study");
    await expectSoundPage(page, "Add the files that you have");
  });

  await test.step("files, with a corrected mapping", async () => {
    await page.getByLabel("Drop files here").setInputFiles(product.write("saker.csv", TABLE));
    await press(page, "Upload and preview");
    await page.getByLabel("Read nr as").selectOption("article_id");
    await page.getByLabel("Read brødtekst as").selectOption("article");
    await page.getByLabel("Read desken as").selectOption({ label: "Summary by a system, named after the column" });
    await page.locator("[name=language]").fill("nb");
    await press(page, "Check again");
    await expectSoundPage(page, "Say which systems are people");
    await page.getByLabel("Kind of desken").selectOption("human");
    await press(page, "Import");
    await expect(page.getByRole("status")).toHaveText("Added 8 articles and 8 summaries.");
    await page.getByRole("link", { name: "Go on to the next step" }).click();
  });

  await test.step("generate, cancel, retry and score", async () => {
    const job = page.locator(".job").first();
    await page.getByRole("link", { name: "Generate summaries" }).click();
    await page.locator("[name=models]").fill("maskin");
    await page.getByLabel("Where they run").selectOption("lab");
    await page.locator("[name=prompt]").fill("Oppsummer: {{article}}");
    await press(page, "Generate");
    endpoint.allowed = 5;
    await expectSoundPage(page, /5 of 8, about .* left/);
    await job.getByRole("button", { name: "Cancel" }).click();
    await expect(job.locator(".badge")).toHaveText("Cancelled");
    await job.getByRole("button", { name: "Retry" }).click();
    await expect(job).toContainText(/0 of 3/);
    endpoint.allowed = Infinity;
    await expect(job.locator(".badge")).toHaveText("Done");
    await page.getByLabel("BERTScore").uncheck();
    await press(page, "Score");
    await expect(job).toContainText(/Score.*Done/);
  });

  await test.step("settings", async () => {
    await openTab(page, "Settings");
    await expectSoundPage(page, "The welcome page");
    await page.getByLabel("Title").fill("Hvilket sammendrag er best?");
    await press(page, "Save settings");
    await expectSoundPage(page, "Try the study as an evaluator");
  });

  await test.step("preview", async () => {
    const [preview] = await Promise.all([page.context().waitForEvent("page"), press(page, "Preview as an evaluator")]);
    await expect(preview.locator("h1")).toHaveText("Hvilket sammendrag er best?");
    await startVoting(preview, preview.url());
    await voteForThePerson(preview);
    await preview.close();
  });

  await test.step("open and watch", async () => {
    await press(page, "Open for voting");
    await expectSoundPage(page, "Share the link");
    const code = page.getByRole("img", { name: "QR code" });
    expect(await code.evaluate((image: HTMLImageElement) => image.naturalWidth)).toBeGreaterThan(0);
    const evaluator = await browser.newPage();
    await startVoting(evaluator, await page.locator("a.link").innerText());
    for (let vote = 0; vote < 3; vote++) await voteForThePerson(evaluator);
    await expect(page.locator(".lead")).toContainText("3 votes from 1 evaluator so far");
    await evaluator.close();
  });

  await test.step("close and export", async () => {
    await press(page, "Close voting");
    await expectSoundPage(page, "Voting is closed, with 3 votes");
    await page.getByRole("link", { name: "Export" }).click();
    const download = async (name: string): Promise<Record<string, unknown>[]> => {
      const [file] = await Promise.all([page.waitForEvent("download"), page.getByRole("link", { name }).click()]);
      return readFileSync(await file.path(), "utf8")
        .trim()
        .split("\n")
        .map((line) => JSON.parse(line));
    };
    expect((await download("Votes as JSONL")).map((vote) => vote.winner)).toEqual(["desken", "desken", "desken"]);
    expect((await download("Scores as JSONL")).filter((score) => score.metric === "rouge1")).toHaveLength(ARTICLES);
  });
});

test("a writer's count is live, and the draft saves itself", async ({ page, product }) => {
  await serveSample(product, 2);
  await signIn(page, product);
  await page.goto(`${product.url}/studies/sample/writers`);
  await page.locator("[name=name]").fill("writer1");
  await page.locator("[name=language]").fill("nn");
  await press(page, "Make writer's link");
  await expectSoundPage(page, "Send this link to the writer");
  await page.goto(await page.locator("code.link").innerText());
  await expectSoundPage(page, "You have handed in 0 of 2 texts");
  await page.getByRole("link", { name: "Write the next" }).click();

  const text = page.getByLabel("Your text");
  await text.fill("å".repeat(701));
  await expect(page.locator("#count.over")).toHaveText("701");
  await expectSoundPage(page, "Draft saved");
  await page.context().setOffline(true);
  await text.fill("• Ny symjehall\n• På Sørøya");
  await expect(page.locator("#count:not(.over)")).toHaveText("26");
  await expect(page.getByRole("status")).toContainText("Not saved");
  await page.context().setOffline(false);
  await expect(page.getByRole("status")).toHaveText("Draft saved");
  await page.goto(page.url());
  await expect(text).toHaveValue("• Ny symjehall\n• På Sørøya");
  await press(page, "Hand in");
  await expect(page.locator(".lead")).toContainText("1 of 2");
  const written = exported(product, "sample", "summaries").filter((row) => row.system === "writer1");
  expect(written).toMatchObject([{ kind: "human", language: "nn", summary: "• Ny symjehall\n• På Sørøya" }]);
});

test("the corpus, the team and the account pages are sound", async ({ page, product }) => {
  await serveSample(product, 30);
  await page.goto(product.url);
  await expectSoundPage(page, "Sign in");
  await signIn(page, product);
  await expectSoundPage(page, "New study");
  await page.getByRole("link", { name: "sample" }).click();
  await openTab(page, "Corpus");
  await page.getByRole("searchbox").fill("SVØMME");
  await press(page, "Search");
  await press(page, "Next");
  await expectSoundPage(page, "Page 2 of 2");
  await page.locator(".articles a").first().click();
  await press(page, "Withhold: maskin, nb");
  await expectSoundPage(page, "Withheld");
  await openTab(page, "Systems");
  await expectSoundPage(page, "skribent");
  await openTab(page, "Statistics");
  await expectSoundPage(page, "words on average");
  await openTab(page, "Team");
  await page.getByLabel("Who it is for").fill("Kari");
  await press(page, "Make invitation link");
  await expectSoundPage(page, "Invited");
  const invitation = await page.locator("code.link").innerText();
  await press(page, "Sign out");
  await page.goto(invitation);
  await expectSoundPage(page, "Join sample");
  await page.getByLabel("Name").fill("kari");
  await page.getByLabel("New password").fill("fjord og fjell");
  await press(page, "Create account and join");
  await page.getByRole("link", { name: "kari" }).click();
  await expectSoundPage(page, "Change your password");
});
