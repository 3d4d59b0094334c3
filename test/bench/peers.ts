/**
 * Maps, screenshots and the list of tools, beside other MCP servers.
 *
 * The long page has 500 paragraphs, each with a labelled field, a button, a link and a checkbox.
 *
 * - Watched map: the median of 100 whole maps, the browser's own controls included, against 11 of `browser_snapshot`.
 *   Each text must name all 2,000 controls.
 * - First map: a new server's first read of an awake window; the median of 3 on the long page, and of 5 on the widget
 *   factory. xa11y's `tree` stops at about 2,000 nodes, which is half the page. cua-driver's `get_window_state` takes
 *   no picture, and has no time limit in its way.
 * - Shot: the widget factory's whole screen; the medians of 15 pairs, or of 5 with computer-use-mcp.
 * - `tools/list`: the length of the answer as JSON.
 *
 * By a profile, the CPU time of our shot is 5 ms in the X server, 18 in the helper (8 of them in the kernel, 3 to pack
 * the pixels) and 16 in the daemon (6 to encode). The helper's collection, 10 more, runs beside the daemon. Shared
 * memory (MIT-SHM) would spare the first socket, but in a trial on another machine still took 1.3 to 1.5 times
 * cua-driver's time.
 */
import sharp from "sharp";
import type { PrivateDesktop } from "../../adapters/private-desktop/index.js";
import { openInChromium } from "../support/fixture.js";
import { CONTROLS, LONG, servePage } from "./rig/pages.js";
import { installed, PEER_NAMES, type Peer, type PeerName, withPeer } from "./rig/peers.js";
import { groupOf } from "./rig/processes.js";
import { type Group, LESS, median, type Row, repeat, timed, timesLess, UNMEASURED, under } from "./rig/rows.js";
import { atRest, factory, wholeMap, withDesktop, withOurs, withScene } from "./rig/scene.js";

const SCREEN_WIDTH = 1920;

function checkControls(who: string, text: string): void {
  const listed = new Set(text.match(/(textbox|button|link|checkbox) "\w+ \d+"/g));
  const missing = CONTROLS.filter((control) => !listed.has(control));
  if (missing.length > 0) throw new Error(`${who} lacks ${missing.length} controls, such as ${missing[0]}.`);
}

/** Each gets ready to read all of a process's window, and gives the call that does. */
const WALKERS: Partial<Record<PeerName, (peer: Peer, pid: number) => Promise<() => Promise<string>>>> = {
  xa11y: async ({ call }, pid) => {
    await call("apps");
    return () => call("tree", { pid, max_depth: 64 });
  },
  "cua-driver": async ({ call }, pid) => {
    const window_id = Number(new RegExp(`window_id=(\\d+) pid=${pid} `).exec(await call("list_windows"))?.[1]);
    return () => call("get_window_state", { pid, window_id, include_screenshot: false, timeout_ms: 120_000 });
  },
};

/** `mark` is in every true answer. New servers each time, in turns, so that a change in the machine's load meets all. */
async function firstMaps(
  desktop: PrivateDesktop,
  { label, pid, elements, mark }: { label: string; pid: number; elements: number; mark: string },
  count: number,
): Promise<Row[]> {
  const walkers = Object.entries(WALKERS);
  const rounds = await repeat(count, async () => {
    const times = [await withOurs(desktop, (ours) => timed(() => wholeMap(ours, elements)))];
    for (const [name, prepare] of walkers) {
      const time = await withPeer(name as PeerName, desktop, async (peer) => {
        const walk = await prepare(peer, pid);
        return timed(async () => {
          const text = await walk();
          if (!text.includes(mark)) throw new Error(`${name} did not read the ${label}: ${text.slice(0, 500)}`);
        });
      });
      times.push(time ?? UNMEASURED);
    }
    return times;
  });
  const of = (at: number) => median(rounds.map((times) => times[at] as number));
  return walkers.map(([name], at) => ({
    name: `First map against ${name}'s, ${label}`,
    unit: "ms",
    ours: of(0),
    baseline: of(at + 1),
    goal: LESS,
  }));
}

const SHOTS: [PeerName, string, Record<string, unknown>][] = [
  ["xa11y", "screenshot", {}],
  ["cua-driver", "get_desktop_state", { max_image_dimension: 0 }],
  ["computer-use-mcp", "computer", { action: "get_screenshot" }],
];

/** Ours is asked for the format and width that the peer gives. */
function shots(desktop: PrivateDesktop, count: number): Promise<Row[]> {
  return withOurs(desktop, async ({ client }) => {
    const rows: Row[] = [];
    for (const [name, tool, args] of SHOTS) {
      const sample = async (peer?: Peer): Promise<Row> => {
        const { format, width } = peer
          ? await sharp(await peer.picture(tool, args)).metadata()
          : { format: "png", width: SCREEN_WIDTH };
        const ours = () => client.call("shot", { screen: true, format, max_width: width });
        const like = await sharp((await ours()).image?.data).metadata();
        if (like.format !== format || like.width !== width) throw new Error(`Our shot is not like ${name}'s.`);
        const pairs = await repeat(width === SCREEN_WIDTH ? count : Math.ceil(count / 3), async () => ({
          ours: await timed(ours),
          theirs: peer ? await timed(() => peer.picture(tool, args)) : UNMEASURED,
        }));
        return {
          name: `Shot of 1080p against ${name}'s, as ${format.toUpperCase()} ${width} wide`,
          unit: "ms",
          ours: median(pairs.map((pair) => pair.ours)),
          baseline: median(pairs.map((pair) => pair.theirs)),
          goal: LESS,
          minor: width !== SCREEN_WIDTH,
        };
      };
      rows.push((await withPeer(name, desktop, sample)) ?? (await sample()));
    }
    return rows;
  });
}

async function toolLists(desktop: PrivateDesktop): Promise<Row[]> {
  const sizeOf = async ({ client }: Pick<Peer, "client">) => JSON.stringify(await client.listTools()).length;
  const ours = await withOurs(desktop, async ({ product }) =>
    sizeOf({ client: await product.connect({ structured: false, args: ["--tools", "core"] }) }),
  );
  return repeat(PEER_NAMES.length, async (at) => ({
    name: `\`tools/list\` of \`core\` against ${PEER_NAMES[at]}'s`,
    unit: "characters",
    ours,
    baseline: (await withPeer(PEER_NAMES[at] as PeerName, desktop, sizeOf)) ?? UNMEASURED,
    target: at === 0 ? under(20_000) : undefined,
    minor: !["xa11y", "computer-use-mcp"].includes(PEER_NAMES[at]),
  }));
}

async function onPage(desktop: PrivateDesktop, quick: boolean): Promise<Row[]> {
  const { url } = await servePage(LONG);
  const browser = openInChromium(desktop, url);
  const ours = await withOurs(desktop, async (daemon) => {
    await daemon.call("wait_for", { target: CONTROLS.at(-1), timeout_s: 55 });
    await atRest(() => groupOf(browser.pid));
    const map = () => wholeMap(daemon, CONTROLS.length);
    const text = await map();
    checkControls("Our map", text);
    return { characters: text.length, ms: median(await repeat(quick ? 30 : 100, () => timed(map))) };
  });
  const scene = { label: "long page", pid: browser.pid, elements: CONTROLS.length, mark: "Save 100" };
  const firsts = await firstMaps(desktop, scene, quick ? 1 : 3);
  await browser.stop();
  const theirs = await withPeer("Playwright", desktop, async ({ call }) => {
    await call("browser_navigate", { url });
    const text = await call("browser_snapshot");
    checkControls("Playwright's snapshot", text);
    return {
      characters: text.length,
      ms: median(await repeat(quick ? 3 : 11, () => timed(() => call("browser_snapshot")))),
    };
  });
  const name = "Watched map against Playwright's snapshot, long page";
  return [
    { name, unit: "ms", ours: ours.ms, baseline: theirs?.ms ?? UNMEASURED, goal: timesLess(10) },
    {
      name: "… its size, with all 2,000 controls",
      unit: "characters",
      ours: ours.characters,
      baseline: theirs?.characters ?? UNMEASURED,
      target: timesLess(2),
    },
    ...firsts,
  ];
}

const group: Group = async ({ quick }) => {
  await Promise.all(PEER_NAMES.map(installed));
  const paged = await withDesktop((desktop) => onPage(desktop, quick));
  return withScene(factory, async ({ desktop, app }) => [
    ...paged,
    ...(await firstMaps(desktop, { ...app, mark: "checkbutton" }, quick ? 1 : 5)).map((row) => ({
      ...row,
      minor: true,
    })),
    ...(await shots(desktop, quick ? 3 : 15)),
    ...(await toolLists(desktop)),
  ]);
};

export default group;
