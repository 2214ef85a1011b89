import { expect, test } from "../support/fixtures";
import { choice, exported, islandReady, serveSample, startVoting } from "../support/study";

test("without a network the next pair still shows, and the votes are sent when it is back", async ({
  page,
  context,
  product,
}) => {
  await startVoting(page, await serveSample(product, 5));
  await context.setOffline(true);
  await choice(page, "a").click();
  await expect(page.locator("#progress")).toHaveText("Pair 2 of 5");
  await choice(page, "b").click();
  await expect(page.getByRole("status")).toContainText("Not saved yet");
  expect(exported(product, "sample", "votes")).toHaveLength(0);

  await context.setOffline(false);
  await expect(page.getByRole("status")).toHaveText("Saved");
  await expect(page.locator("#progress")).toHaveText("Pair 3 of 5");
  expect(
    exported(product, "sample", "votes")
      .map((vote) => vote.choice)
      .sort(),
  ).toEqual(["a", "b"]);
});

test("a vote cast while the server is down survives closing the page", async ({ page, context, product }) => {
  const link = await serveSample(product, 3);
  await startVoting(page, link);
  await product.kill();
  await choice(page, "tie").click();
  await expect(page.getByRole("status")).toContainText("Not saved yet");
  await page.close();

  await product.serve();
  const later = await context.newPage();
  await later.goto(link);
  await expect(later.getByRole("status")).toHaveText("Saved");
  await expect(later.locator("#progress")).toHaveText("Pair 2 of 3");
  expect(exported(product, "sample", "votes")).toMatchObject([{ choice: "tie" }]);
});

test("a lost reply, or a stranger's page in its place, is not taken for saved", async ({ page, product }) => {
  await startVoting(page, await serveSample(product, 3));
  await page.route("**/vote", async (route) => {
    await route.fetch();
    await route.fulfill({ status: 200, contentType: "text/html", body: "Sign in to the hotel network" });
  });
  await choice(page, "a").click();
  await expect(page.getByRole("status")).toContainText("Not saved yet");
  await page.unrouteAll({ behavior: "wait" });
  await expect(page.getByRole("status")).toHaveText("Saved");
  expect(exported(product, "sample", "votes")).toHaveLength(1);
});

test("the page says so when an answer came too late", async ({ page, context, product }) => {
  const link = await serveSample(product, 4);
  await startVoting(page, link);
  const otherTab = await context.newPage();
  await otherTab.goto(link);
  await choice(otherTab, "a").click();
  await expect(otherTab.getByRole("status")).toHaveText("Saved");
  await choice(page, "b").click();
  await expect(page.getByRole("status")).toContainText("Not saved: that pair");

  await islandReady(page);
  product.run("close", "sample");
  await choice(page, "b").click();
  await expect(page.locator("main")).toContainText("Your last answer was not saved.");
  expect(exported(product, "sample", "votes")).toMatchObject([{ choice: "a" }]);
});
