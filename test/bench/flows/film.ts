/** Films docs/flow.gif: a form is filled in by hand while deskwatch records, and then for three rows of a file. */
import { execFile } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import sharp from "sharp";
import { openInChromium } from "../../support/fixture.js";
import { personAt } from "../../support/person.js";
import { ok } from "../../support/results.js";
import { FORM, servePage } from "../rig/pages.js";
import { withDesktop, withOurs } from "../rig/scene.js";

const FILE = fileURLToPath(new URL("../../../docs/flow.gif", import.meta.url));
const [WIDTH, HEIGHT, CAPTION, FRAME_MS, LAST_MS] = [720, 400, 36, 120, 2500];
const ROWS = [
  "name,email,plan",
  "Grace,grace@example.org,Company",
  "Zoë,zoe@example.org,Free",
  "Li,li@example.org,Team",
];
/** Beside the form, the page lists what it has sent. */
const LIST = `<style>body { font: 17px sans-serif; margin: 0 24px } ol { position: absolute; left: 330px; top: 60px }</style>
<ol id="sent" aria-hidden="true"></ol><script>addEventListener("submit", ({ target: form }) => {
  sent.append(Object.assign(document.createElement("li"), { textContent: [...new FormData(form).values()].slice(0, 3).join(", ") }));
  setTimeout(() => form.reset()); });</script>`;

const drawn = (caption: string, x: number, y: number) =>
  Buffer.from(`<svg xmlns="http://www.w3.org/2000/svg" width="${WIDTH}" height="${HEIGHT + CAPTION}">
  <path transform="translate(${x} ${y})" d="M0 0v17l4-4 3 7 3-1-3-7h6z" stroke="white"/>
  <rect y="${HEIGHT}" width="100%" height="${CAPTION}" fill="#1f2937"/>
  <text x="12" y="${HEIGHT + 23}" font-family="monospace" font-size="14" fill="white">${caption}</text></svg>`);

export function film(): Promise<void> {
  return withDesktop((desktop) =>
    withOurs(desktop, async ({ product, call }) => {
      const served = await servePage(FORM.replace(" {load}", "") + LIST);
      openInChromium(desktop, served.url);
      await call("wait_for", { window: "Order", target: "Send", timeout_s: 55 });
      await call("windows", { window: "Order", action: "move", x: 20, y: 20, width: WIDTH, height: HEIGHT + 60 });
      const [camera, person] = [await product.connect(), personAt(desktop.env, await product.connect())];
      const frames: { at: number; png: Buffer; overlay: Buffer }[] = [];
      let caption: string | undefined = "";
      const command = (line: string) => {
        caption = `$ deskwatch flow ${line}`;
        return product.cli([
          "flow",
          ...line.split(" ").map((word) => (word.endsWith(".csv") ? join(desktop.dir, word) : word)),
        ]);
      };
      const shoot = async () => {
        const [at, shown] = [performance.now(), caption];
        const [{ image }, { stdout }] = await Promise.all([
          ok(camera, "shot", { region: [20, 20, WIDTH, HEIGHT], format: "png" }),
          promisify(execFile)("xdotool", ["getmouselocation"], { env: desktop.env }),
          delay(FRAME_MS),
        ]);
        const [x, y] = stdout.match(/\d+/g).map((place) => Number(place) - 20);
        frames.push({ at, png: image.data, overlay: drawn(shown, x, y) });
      };
      await command("record order --window Order");
      const filming = (async () => {
        while (caption !== undefined) await shoot();
      })();
      // If the play fails, its failure is the one to tell.
      filming.catch(() => {});
      await person.click('textbox "Name"');
      await person.type("Ada\tada@example.org");
      await person.click('combobox "Plan"');
      await person.press("Down", "Return");
      for (const target of ['checkbox "Accept the terms"', 'button "Send"']) await person.click(target);
      await command("stop --input name=Ada --input email=ada@example.org --input plan=Team");
      await delay(1500);
      writeFileSync(join(desktop.dir, "orders.csv"), ROWS.join("\n"));
      const { stdout, stderr } = await command("run order --rows orders.csv");
      if (served.received.length !== ROWS.length) throw new Error(`Not all rows arrived: ${stdout}${stderr}`);
      caption = stdout.trim().replace(`${desktop.dir}/`, "");
      await delay(3 * FRAME_MS);
      caption = undefined;
      await filming;
      const pages = await Promise.all(
        frames.map(({ png, overlay }) =>
          sharp(png)
            .extend({ bottom: CAPTION })
            .composite([{ input: overlay }])
            .png()
            .toBuffer(),
        ),
      );
      const delays = frames.map(({ at }, index) => Math.round((frames[index + 1]?.at ?? at + LAST_MS) - at));
      await sharp(pages, { join: { animated: true } })
        .gif({ delay: delays, colours: 48, dither: 0 })
        .toFile(FILE);
    }),
  );
}
