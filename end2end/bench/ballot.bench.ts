// What an evaluator waits for, in Chromium, beside Pearmut.
import type { CDPSession, Page } from "@playwright/test";
import { expect, test } from "../support/fixtures";
import { choice, islandReady } from "../support/study";
import { importNorSumm, median, printRow } from "./measure";
import { Pearmut } from "./pearmut";

const CLICKS = 12;

/** Counts the kilobytes that arrive, headers included, by kind of resource. */
async function watchNetwork(page: Page): Promise<{ session: CDPSession; kB: (...types: string[]) => number }> {
  const session = await page.context().newCDPSession(page);
  const types = new Map<string, string>();
  const arrived: { type?: string; bytes: number }[] = [];
  session.on("Network.responseReceived", (event) => types.set(event.requestId, event.type));
  session.on("Network.loadingFinished", (event) => {
    arrived.push({ type: types.get(event.requestId), bytes: event.encodedDataLength });
  });
  await session.send("Network.enable");
  const kB = (...wanted: string[]): number =>
    arrived.reduce((sum, { type, bytes }) => sum + (!wanted.length || wanted.includes(type ?? "") ? bytes : 0), 0) /
    1000;
  return { session, kB };
}

/** The median time from pressing the button until the frame that has the next article has been laid out and painted. */
async function clickToNext(
  page: Page,
  article: string,
  prepare: () => Promise<void>,
  press: () => Promise<void>,
): Promise<number> {
  const times = [];
  for (let click = 0; click < CLICKS; click++) {
    await prepare();
    const timer = await page.evaluateHandle((article) => {
      const before = document.querySelector(article);
      let pressed = 0;
      window.addEventListener("click", () => (pressed = performance.now()), { capture: true, once: true });
      const elapsed = new Promise<number>((done) => {
        const frame = (): void => {
          const now = document.querySelector(article);
          if (!now || now === before) return void requestAnimationFrame(frame);
          // A message is handled once the frame's rendering is over.
          const { port1, port2 } = new MessageChannel();
          port1.onmessage = () => done(performance.now() - pressed);
          port2.postMessage(null);
        };
        frame();
      });
      return { elapsed };
    }, article);
    await press();
    times.push(await timer.evaluate(({ elapsed }) => elapsed));
  }
  return median(times);
}

async function onLoopbackAndFarAway(session: CDPSession, measure: () => Promise<number>): Promise<number[]> {
  const near = await measure();
  await session.send("Network.emulateNetworkConditions", {
    offline: false,
    latency: 200,
    downloadThroughput: -1,
    uploadThroughput: -1,
  });
  return [near, await measure()];
}

test("page weight, and the time from a click to the next pair", async ({ page, context, product }) => {
  importNorSumm(product);
  await product.serve();
  const ours = await watchNetwork(page);
  await page.goto(product.run("open", "norsumm").trim());
  await page.getByRole("button", { name: "Start" }).click();
  await islandReady(page);
  const [votable, whole] = [ours.kB("Document", "Stylesheet"), ours.kB()];
  const [near, far] = await onLoopbackAndFarAway(ours.session, () =>
    clickToNext(
      page,
      "[data-article]",
      () => islandReady(page),
      () => choice(page, "a").click(),
    ),
  );
  await page.close();

  const pearmut = await Pearmut.start(product);
  try {
    const peerPage = await context.newPage();
    const theirs = await watchNetwork(peerPage);
    await peerPage.goto(`${pearmut.url}/annotate?campaign_id=norsumm&user_id=user0`, { waitUntil: "networkidle" });
    const peerWeight = theirs.kB();
    const score = async (): Promise<void> => {
      for (const slider of await peerPage.locator(".output_candidate input[type=range]").all()) await slider.click();
    };
    const [peerNear, peerFar] = await onLoopbackAndFarAway(theirs.session, () =>
      clickToNext(peerPage, ".output_candidate", score, () => peerPage.locator("#button_next").click()),
    );

    printRow("", "Blindpair", "Pearmut");
    printRow("kB before the first vote can be cast", votable, peerWeight);
    printRow("kB in all", whole, peerWeight);
    printRow("Click to next pair, ms", near, peerNear);
    printRow("The same with a 200 ms round trip", far, peerFar);
    expect.soft(votable).toBeLessThanOrEqual(30);
    expect.soft(whole).toBeLessThanOrEqual(150);
    expect.soft(peerNear / near).toBeGreaterThanOrEqual(5);
    expect.soft(far).toBeLessThan(50);
  } finally {
    await pearmut.stop();
  }
});
