/** What the scripts share. They use only Node itself, since they run before anything is installed. */
import { spawn, spawnSync } from "node:child_process";
import { fileURLToPath } from "node:url";

export const ROOT = fileURLToPath(new URL("..", import.meta.url));

/** Runs a program in the project's folder, and gives its exit code. After `minutes` it is named and ended. */
export function run([program, ...args], { minutes, ...options } = {}) {
  return new Promise((resolve) => {
    const child = spawn(program, args, { cwd: ROOT, stdio: "inherit", ...options })
      .on("error", () => resolve(127))
      .on("exit", (code) => resolve(code ?? 1));
    const giveUp = () => {
      const processes = spawnSync("ps", ["-eo", "pid,ppid,etime,stat,wchan:24,comm", "--forest"], { timeout: 10_000 });
      console.error(
        `\`${[program, ...args].join(" ")}\` has not ended in ${minutes} minutes.\n${processes.stdout ?? ""}`,
      );
      child.kill("SIGKILL");
    };
    if (!minutes) return;
    const deadline = setTimeout(giveUp, minutes * 60_000).unref();
    child.on("exit", () => clearTimeout(deadline));
  });
}

export function fail(message) {
  console.error(message);
  process.exit(1);
}
