/** The tools for MiMo's program, against a stand-in. Its path is configured, so no other process can match. */
import { existsSync, mkdtempSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from "vitest";
import { StandInMimo } from "../../../../adapters/mimo/stand-in.js";
import type { Connection } from "../../../support/product.js";
import { ok } from "../../../support/results.js";
import { call, desktopOf, pixelsOf, type Scene } from "./scene.js";

export function describeProgram(scene: Scene) {
  describe("MiMo's program", () => {
    const { find, observe } = desktopOf(scene);
    let folder: string;
    let files: { executable: string; shortcut: string };
    let client: Connection;
    let api: StandInMimo;
    const mimo = (tool: string, args = {}) => call(client, `mimo_${tool}`, args);
    const active = async () => (await ok(client, "status")).data.active_window?.title;

    beforeAll(async () => {
      // Wine keeps a shortcut's target in the ANSI code page.
      folder = mkdtempSync(join(tmpdir(), "deskwatch café "));
      files = await scene.install(folder);
      client = await scene.stage.product.connect({
        env: {
          DESKWATCH_MIMO_EXECUTABLE: scene.path(files.executable),
          DESKWATCH_MIMO_SHORTCUT: scene.path(files.shortcut),
          DESKWATCH_MIMO_DESCRIPTOR: scene.path(join(folder, "desktop-api.json")),
        },
      });
    });
    afterAll(async () => {
      await mimo("quit", { force: true });
      await Promise.all([client.close(), api?.close()]);
      rmSync(folder, { recursive: true, force: true, maxRetries: 10 });
    });

    it("has nothing to quit, focus or capture before it runs", async () => {
      expect(await mimo("status")).toMatchObject({
        shortcut: { path: scene.path(files.shortcut), exists: true },
        executable: { path: scene.path(files.executable), exists: true },
        process_count: 0,
        desktop_api: { available: false },
      });
      expect(await mimo("quit")).toMatchObject({ ok: true, killed: [] });
      for (const tool of ["focus_window", "capture_window"]) {
        expect(await mimo(tool)).toMatchObject({ ok: false, error: expect.stringContaining("mimo_launch") });
      }
    });

    it("is started by its shortcut, and waited for until its API answers", async () => {
      expect(await mimo("resolve_shortcut")).toEqual({
        ok: true,
        shortcut: scene.path(files.shortcut),
        TargetPath: scene.path(files.executable),
        Arguments: expect.stringContaining('-title "Two words"'),
        WorkingDirectory: scene.path(folder),
        IconLocation: expect.stringContaining(scene.path(files.executable)),
        Description: "A stand-in",
        WindowStyle: 1,
      });
      const launching = mimo("launch");
      const { pid } = await find("Two words");
      api = await StandInMimo.start(folder);
      expect(await launching).toEqual({
        ok: true,
        method: "lnk",
        path: scene.path(files.shortcut),
        health: expect.objectContaining({ engine: "ready" }),
        new_pids: [pid],
        api_ready: true,
        process_count: 1,
      });
      const [{ WS_MB, ...process }] = (await mimo("status")).processes;
      const names = { ProcessName: "Stand-in AI", Path: scene.path(files.executable), MainWindowTitle: "Two words" };
      expect(process).toEqual({ Id: pid, ...names, CPU: expect.any(Number) });
      expect(WS_MB).toBeGreaterThan(0);
    });

    it("is focused", async () => {
      await observe("Fixture");
      expect(await mimo("focus_window")).toEqual({ ok: true, pid: (await find("Two words")).pid, title: "Two words" });
      expect(await active()).toBe("Two words");
    });

    it("is captured into a private folder, or to a path", async () => {
      const { hwnd, pid, client: area } = await find("Two words");
      const { content } = await client.callTool({ name: "mimo_capture_window" });
      expect(content).toMatchObject([{ type: "image", mimeType: "image/png" }, { type: "text" }]);
      const shot = JSON.parse(content[1].text);
      const { width, height } = area;
      expect(shot).toMatchObject({ ok: true, hwnd, pid, width, height, blank: false, desktop_fallback: false });
      expect(shot.dacl).toMatch(/^(0700|D:P\(A;OICI;FA;;;S-1-[\d-]+\))$/);
      const saved = readFileSync(scene.local(shot.path));
      rmSync(dirname(scene.local(shot.path)), { recursive: true });
      expect(saved.toString("base64")).toBe(content[0].data);
      expect((await pixelsOf(saved)).at(width - 5, height - 5)).toBe(0x2060c0);

      const framed = await mimo("capture_window", {
        save_path: scene.path(join(folder, "new", "a.jpg")),
        include_frame: true,
      });
      expect(framed.height).toBeGreaterThan(height);
      expect(readFileSync(join(folder, "new", "a.png"))).toEqual(framed.png);

      await scene.stage.product.cli(["pause"]);
      onTestFinished(() => scene.stage.product.cli(["resume"]).then(() => {}));
      expect(await mimo("capture_window")).toMatchObject({ path: null, png: expect.any(Buffer) });
      expect(await mimo("capture_window", { save_path: scene.path(join(folder, "c")) })).toMatchObject({
        code: "blocked",
      });
    });

    it("is captured while minimized only with focus", async () => {
      await ok(client, "windows", { action: "minimize", window: "Two words" });
      const save_path = scene.path(join(folder, "b.png"));
      expect(await mimo("capture_window", { save_path })).toMatchObject({
        error: expect.stringContaining("minimized"),
      });
      expect(existsSync(join(folder, "b.png"))).toBe(false);
      expect(await mimo("capture_window", { save_path, focus: true })).toMatchObject({ ok: true, minimized: false });
      expect(await active()).toBe("Two words");
    });

    it("quits when asked", async () => {
      const { pid } = await find("Two words");
      expect(await mimo("quit")).toEqual({ ok: true, killed: [pid], errors: [], force: false });
      expect((await mimo("status")).process_count).toBe(0);
    });

    it("is started by its program if the shortcut is broken, and ended by force if it won't go", async () => {
      renameSync(files.shortcut, `${files.shortcut}.old`);
      expect(await mimo("resolve_shortcut")).toMatchObject({ code: "not_found" });
      writeFileSync(files.shortcut, "not a shortcut");
      expect(await mimo("resolve_shortcut")).toMatchObject({ code: "invalid" });
      expect(await mimo("launch")).toMatchObject({ ok: true, method: "exe", path: scene.path(files.executable) });
      const titled = async () => (await mimo("status")).processes.map(({ MainWindowTitle }) => MainWindowTitle !== "");
      await expect.poll(titled).toEqual([true]);
      const [{ Id }] = (await mimo("status")).processes;
      scene.deafen(Id);
      expect(await mimo("quit")).toMatchObject({ ok: false, killed: [], errors: [expect.stringContaining("force")] });
      expect(await mimo("quit", { force: true })).toEqual({ ok: true, killed: [Id], errors: [], force: true });
      expect((await mimo("status")).process_count).toBe(0);
      expect(await scene.app.state()).toHaveProperty("count");
    });
  });
}
