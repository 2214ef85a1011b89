import { expect, test } from "../support/fixtures";
import { choice, exported, startVoting } from "../support/study";

test("the demo can be voted on at once, and marks its simulated votes", async ({ page, product }) => {
  await product.serve("demo", "--no-models", "--simulate", "40");
  await expect.poll(() => product.printed).toContain("Evaluators' link");
  await startVoting(page, /Evaluators' link: (\S+)/.exec(product.printed)![1]);
  await expect(page.locator("#progress")).toHaveText("Pair 1 of 12");
  await choice(page, "a").click();
  await expect(page.getByRole("status")).toHaveText("Saved");
  const votes = exported(product, "demo", "votes");
  expect([votes.length, votes.filter((vote) => vote.simulated).length]).toEqual([41, 40]);

  await page.goto(/Organiser's link.*: (\S+)/.exec(product.printed)![1]);
  await page.goto(`${product.url}/studies/demo`);
  await expect(page.locator("main")).toContainText("41 votes (40 simulated)");
  await page.goto(`${product.url}/studies/demo/results`);
  await expect(page.locator("main")).toContainText(/simulated/i);
});
