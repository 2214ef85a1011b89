import { PHONE, expect, expectAccessible, expectNoSidewaysScroll, test } from "../support/fixtures";
import { choice, exported, islandReady, serveSample, sides, startVoting } from "../support/study";

test("on a desktop the article, both summaries and the choice are in view together", async ({ page, product }) => {
  await startVoting(page, await serveSample(product, 2));
  for (const part of [".article", ".side-a", ".side-b", ".criteria", ".choices"]) {
    await expect(page.locator(part)).toBeInViewport({ ratio: 0.99 });
  }
  const article = page.locator(".article");
  expect(await article.evaluate((pane) => pane.scrollHeight > 2 * pane.clientHeight && pane.clientHeight > 250)).toBe(
    true,
  );
  expect(await page.evaluate(() => document.documentElement.scrollHeight)).toBe(800);
});

for (const mode of ["quick", "stepwise"]) {
  test(`on a phone each text is one tap away and the ${mode} choice stays in reach`, async ({ page, product }) => {
    await page.setViewportSize(PHONE);
    const link = await serveSample(product, 2, "--mode", mode);
    await startVoting(page, link);
    for (const language of ["en", "nb", "nn", "uk"]) {
      await page.goto(`${link}/ballot?lang=${language}`);
      await page.locator(".article").evaluate((pane) => pane.scrollTo(0, 500));
      for (const [tab, pane] of [
        ["a", ".side-a"],
        ["b", ".side-b"],
        ["article", ".article"],
      ]) {
        await page.locator(`.tabs [value=${tab}]`).click();
        await expect(page.locator(".pane:visible")).toHaveCount(1);
        await expect(page.locator(pane)).toBeVisible();
      }
      expect(await page.locator(".article").evaluate((pane) => pane.scrollTop)).toBe(500);
      for (const value of ["a", "b", "tie", "both_bad"]) {
        await expect(choice(page, value)).toBeInViewport({ ratio: 1 });
        expect((await choice(page, value).boundingBox())!.y).toBeGreaterThan(PHONE.height * 0.75);
      }
      await expectNoSidewaysScroll(page);
    }
  });
}

test("a whole study is done by keyboard, with notes, a skip and an undo", async ({ page, product }) => {
  await page.goto(await serveSample(product, 5));
  while (!(await page.locator("form[data-start] button:focus").count())) await page.keyboard.press("Tab");
  await page.keyboard.press("Enter");
  const press = async (...keys: string[]) => {
    await islandReady(page);
    for (const key of keys) await page.keyboard.press(key);
  };

  await press("2", "Enter", "n", "Tab", "Space", "Enter");
  while (!(await page.locator("textarea:focus").count())) await page.keyboard.press("Tab");
  await page.keyboard.type("bra, takk");
  await press("Escape", "a");
  await expect(page.locator("#progress")).toHaveText("Pair 2 of 5");
  await press("s", "Tab", "Enter");
  await expect(page.locator("#progress")).toHaveText("Pair 2 of 4");
  const undone = await sides(page);
  await press("a");
  await press("u");
  await expect(page.locator("#progress")).toHaveText("Pair 2 of 4");
  expect(await sides(page)).toEqual(undone);
  for (const key of ["b", "t", "x"]) await press(key);

  await expect(page.locator("main")).toContainText("Votes saved: 4.");
  const votes = exported(product, "sample", "votes");
  expect(votes.map((vote) => vote.choice).sort()).toEqual(["a", "b", "both_bad", "tie"]);
  expect(votes.find((vote) => vote.choice === "a")).toMatchObject({
    criterion: "consistency",
    faults_a: "copies_opening",
    comment: "bra, takk",
  });
});

test("a stepwise ballot goes on to the next criterion at a tie", async ({ page, product }) => {
  await startVoting(page, await serveSample(product, 1, "--mode", "stepwise", "--forced-choice"));
  for (const criterion of ["Relevance", "Consistency"]) {
    await expect(page.locator(".step:visible legend")).toContainText(criterion);
    await page.keyboard.press("t");
  }
  await expect(page.locator("button[name=choice]:visible")).toHaveCount(2);
  await expectAccessible(page);
  await choice(page, "b").click();
  await expect(page.locator("h1")).toHaveText("Thank you");
  expect(exported(product, "sample", "votes")).toMatchObject([{ choice: "b", criterion: "fluency" }]);
});

test("a double click is one vote, and shortcuts can be switched off", async ({ page, product }) => {
  await startVoting(page, await serveSample(product, 4));
  await choice(page, "a").dblclick();
  await islandReady(page);
  await page.getByText("Menu").click();
  await page.getByLabel("Keyboard shortcuts").uncheck();
  await page.reload();
  await islandReady(page);
  await page.keyboard.press("a");
  await expect(page.locator("#progress")).toHaveText("Pair 2 of 4");
  expect(exported(product, "sample", "votes")).toHaveLength(1);
});

for (const [device, viewport] of Object.entries({ desktop: { width: 1280, height: 800 }, phone: PHONE })) {
  test(`axe finds nothing on an evaluator's pages on a ${device}`, async ({ page, product }) => {
    await page.setViewportSize(viewport);
    const texts = ["--instructions", "--contact", "--consent", "--content-warning", "--completion-code"];
    const link = await serveSample(product, 2, ...texts.flatMap((flag) => [flag, "Some words."]));
    const check = async () => {
      await expectAccessible(page);
      await expectNoSidewaysScroll(page);
    };
    await page.goto(link);
    await check();
    await startVoting(page, link);
    await choice(page, "a").click();
    await islandReady(page);
    await check();
    for (const panel of [".notes", ".skip", ".menu"]) {
      await page.locator(`${panel} summary`).click();
      await check();
    }
    await choice(page, "b").click();
    await expect(page.locator("h1")).toHaveText("Thank you");
    await check();
    product.run("close", "sample");
    for (const path of ["/about", "/ballot", "/nothing"]) {
      await page.goto(link + path);
      await check();
    }
  });
}

test.describe("with scripts off", () => {
  test.use({ javaScriptEnabled: false, viewport: PHONE });

  test("the tabs, a vote and an undo all work", async ({ page, product }) => {
    await page.goto(await serveSample(product, 1));
    await page.getByRole("button", { name: "Start" }).click();
    await page.getByRole("radio", { name: "Summary B" }).click();
    await expect(page.locator("[data-side=b]")).toBeVisible();
    await page.getByRole("radio", { name: "Fluency" }).press("Enter");
    await choice(page, "a").click();
    await page.getByRole("button", { name: "Undo my last vote" }).click();
    await choice(page, "b").click();
    await expect(page.locator("h1")).toHaveText("Thank you");
    expect(exported(product, "sample", "votes")).toMatchObject([{ choice: "b" }]);
  });
});
