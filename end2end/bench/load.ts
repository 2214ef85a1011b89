// Scripted evaluators on loopback. They share the machine's cores with the server.
import { Agent, type IncomingHttpHeaders, type OutgoingHttpHeaders, request } from "node:http";
import { gunzipSync } from "node:zlib";
import { quantile } from "./measure";
import { USERS } from "./pearmut";

export interface Load {
  cycles: number;
  perSecond: number;
  p99: number;
}

/** Votes once and gets the next pair. False when there is no next pair. */
type Cycle = () => Promise<boolean>;
/** Signs in one more evaluator, if the server has room for one. */
export type Newcomer = () => Promise<Cycle | undefined>;

const agent = new Agent({ keepAlive: true, maxFreeSockets: 2000 });

function send(
  url: string,
  headers: OutgoingHttpHeaders,
  body?: string,
): Promise<{ headers: IncomingHttpHeaders; text: string }> {
  return new Promise((done, failed) => {
    const options = {
      agent,
      method: body === undefined ? "GET" : "POST",
      headers: { "accept-encoding": "gzip", ...headers },
    };
    request(url, options, (response) => {
      const chunks: Buffer[] = [];
      response.on("data", (chunk: Buffer) => chunks.push(chunk));
      response.on("end", () => {
        if ((response.statusCode ?? 500) >= 400) return failed(new Error(`${url} answered ${response.statusCode}`));
        const bytes = Buffer.concat(chunks);
        done({
          headers: response.headers,
          text: (response.headers["content-encoding"] ? gunzipSync(bytes) : bytes).toString("latin1"),
        });
      });
    })
      .on("error", failed)
      .end(body);
  });
}

/** Does what the island does or, without scripts, posts the form and follows its redirect. */
export function blindpairEvaluators(link: string, scripts = true): Newcomer {
  return async () => {
    const form = { "content-type": "application/x-www-form-urlencoded" };
    const cookie = (await send(`${link}/start`, form, "language=nb")).headers["set-cookie"]?.[0].split(";")[0];
    const tickets = (text: string): string[] => [...text.matchAll(/data-ballot="([^"]+)"/g)].map((match) => match[1]);
    const headers = (showing = "none"): OutgoingHttpHeaders => ({
      ...form,
      cookie,
      ...(scripts && { "blindpair-showing": showing }),
    });
    const held = tickets((await send(`${link}/ballot`, headers())).text);
    return async () => {
      const vote = `ticket=${held.shift()}&choice=${Math.random() < 0.5 ? "a" : "b"}`;
      const reply = await send(`${link}/vote`, headers(held[0]), vote);
      if (reply.headers["blindpair-outcome"] !== "saved" && !reply.headers.location?.endsWith("sent=saved")) {
        throw new Error("a vote was not saved");
      }
      held.push(...tickets(scripts ? reply.text : (await send(`${link}/ballot?sent=saved`, headers())).text));
      return held.length > 0;
    };
  };
}

export function pearmutEvaluators(url: string): Newcomer {
  let users = 0;
  return async () => {
    if (users === USERS) return undefined;
    const user = { campaign_id: "norsumm", user_id: `user${users++}` };
    const post = async (path: string, fields: object): Promise<string> =>
      (await send(url + path, { "content-type": "application/json" }, JSON.stringify({ ...user, ...fields }))).text;
    let item = JSON.parse(await post("/get-next-item", {}));
    return async () => {
      const payload = { annotation: [{ human: { score: 80 }, model: { score: 20 } }] };
      await post("/log-response", { item_i: item.info.item_i, payload });
      item = JSON.parse(await post("/get-next-item", {}));
      return item?.status === "ok";
    };
  };
}

/** Keeps this many evaluators voting until either limit. One who runs out of pairs is replaced. Any error throws. */
export async function runLoad(
  newcomer: Newcomer,
  evaluators: number,
  seconds: number,
  mostCycles = Infinity,
): Promise<Load> {
  const times: number[] = [];
  const started = performance.now();
  const goesOn = (): boolean => performance.now() < started + 1000 * seconds && times.length < mostCycles;
  const seat = async (): Promise<void> => {
    for (let cycle = await newcomer(); cycle && goesOn();) {
      const before = performance.now();
      const hasNext = await cycle();
      times.push(performance.now() - before);
      if (!hasNext) cycle = await newcomer();
    }
  };
  await Promise.all(Array.from({ length: evaluators }, seat));
  return {
    cycles: times.length,
    perSecond: (1000 * times.length) / (performance.now() - started),
    p99: quantile(times, 0.99),
  };
}
