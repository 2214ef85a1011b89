import { type ChildProcess, execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync } from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import type { Product } from "../support/product";
import { exported } from "../support/study";
import { untilAnswering } from "./measure";

export const USERS = 64;

/** Pearmut, serving each of its users NorSumm's 75 outputs beside a person's summary. */
export class Pearmut {
  url = "";
  startSeconds = 0;
  server!: ChildProcess;

  static async start(norsumm: Product): Promise<Pearmut> {
    const rows = exported(norsumm, "norsumm", "summaries").filter((row) => row.language === "nb");
    const items = rows
      .filter((row) => row.kind === "model" && row.summary)
      .map(({ article_id, article, system, summary }) => {
        const human = rows.find((row) => row.article_id === article_id && row.system === "writer1")?.summary;
        return [{ item_id: `${article_id} ${system}`, src: article, tgt: { human, model: summary } }];
      });
    const users = Array.from({ length: USERS }, (_, n) => `user${n}`);
    const campaign = { campaign_id: "norsumm", info: { assignment: "task-based", protocol: "DA", users } };
    const cwd = mkdtempSync(join(norsumm.folder, "pearmut-"));
    await writeFile(join(cwd, "campaign.json"), JSON.stringify({ ...campaign, data: users.map(() => items) }));
    execFileSync("pearmut", ["add", "campaign.json"], { cwd });

    const pearmut = new Pearmut();
    const port = await freePort();
    const started = performance.now();
    // Its own command would listen on every address.
    const args = ["pearmut.app:app", "--host", "127.0.0.1", "--port", String(port), "--log-level", "error"];
    pearmut.server = spawn("uvicorn", args, { cwd, stdio: "ignore" });
    pearmut.url = `http://127.0.0.1:${port}`;
    await untilAnswering(pearmut.url);
    pearmut.startSeconds = (performance.now() - started) / 1000;
    return pearmut;
  }

  async stop(): Promise<void> {
    if (this.server.kill("SIGKILL")) await once(this.server, "exit");
  }
}

async function freePort(): Promise<number> {
  const probe = createServer().listen(0, "127.0.0.1");
  await once(probe, "listening");
  const { port } = probe.address() as AddressInfo;
  await once(probe.close(), "close");
  return port;
}
