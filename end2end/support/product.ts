import { type ChildProcess, execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";

const executable = resolve(process.env.BLINDPAIR ?? join(import.meta.dirname, "../../target/debug/blindpair"));

/** The real executable, in an empty folder of its own. */
export class Product {
  readonly folder = mkdtempSync(join(tmpdir(), "blindpair-"));
  /** The running server's address. */
  url = "";
  /** All that the running server has printed. */
  printed = "";
  private server?: ChildProcess;
  private readonly options = { cwd: this.folder, env: { ...process.env, BLINDPAIR_DATABASE: undefined } };

  /** Standard output of a command that must succeed. */
  run(...args: string[]): string {
    return execFileSync(executable, args, { ...this.options, encoding: "utf8", stdio: "pipe", maxBuffer: 2 ** 28 });
  }

  /** Starts a command without waiting for it. */
  start(...args: string[]): ChildProcess {
    return spawn(executable, args, { ...this.options, stdio: "ignore" });
  }

  get pid(): number | undefined {
    return this.server?.pid;
  }

  write(name: string, content: string): string {
    const path = join(this.folder, name);
    writeFileSync(path, content);
    return path;
  }

  /** Starts `serve`, or the given command. After `kill` it comes back at the same address. */
  async serve(...command: string[]): Promise<void> {
    const listen = this.url ? new URL(this.url).host : "127.0.0.1:0";
    const server = spawn(executable, [...(command.length ? command : ["serve"]), "--listen", listen], this.options);
    this.server = server;
    this.printed = "";
    this.url = await new Promise((listening, failed) => {
      const read = (chunk: Buffer): void => {
        this.printed += chunk.toString();
        const url = /Listening on (\S+)\n/.exec(this.printed)?.[1];
        if (url) listening(url);
      };
      server.stdout.on("data", read);
      server.stderr.on("data", read);
      server.on("error", failed);
      server.on("exit", () => failed(new Error(`the server stopped: ${this.printed}`)));
    });
  }

  async kill(): Promise<void> {
    if (this.server?.kill("SIGKILL")) await once(this.server, "exit");
  }

  async remove(): Promise<void> {
    await this.kill();
    rmSync(this.folder, { recursive: true, force: true });
  }
}

/** A file of the reference data, for tests tagged `@reference`. */
export function referenceFile(path: string): string {
  const file = resolve(process.env.BLINDPAIR_REFERENCE ?? "", path);
  if (!existsSync(file)) throw new Error(`${file} is missing; BLINDPAIR_REFERENCE must name the reference folder`);
  return file;
}
