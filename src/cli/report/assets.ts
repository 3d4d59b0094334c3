/** The report's style and script. Its security policy allows these two by their hashes, and nothing else. */

export const STYLE = `
:root {
  color-scheme: light dark;
  --page: light-dark(#f5f6f8, #101318); --card: light-dark(#fff, #191d25); --line: light-dark(#dde1e7, #2b313c);
  --text: light-dark(#1b2029, #e6e9ef); --soft: light-dark(#5a6472, #9aa4b2); --accent: light-dark(#2257d6, #7ea6ff);
  --green: light-dark(#116b32, #6fd695); --red: light-dark(#b3261e, #ff9088); --amber: light-dark(#835500, #ecc063);
  --hue: var(--soft);
}
:root.light { color-scheme: light }
:root.dark { color-scheme: dark }
[data-kind=action] { --hue: var(--accent) }
[data-kind=ui] { --hue: var(--amber) }
[data-kind=focus], [data-kind=window] { --hue: light-dark(#0a7078, #5cc8d0) }
[data-kind=memory] { --hue: var(--green) }
[data-kind=mimo] { --hue: light-dark(#8a3ab9, #cf9bf0) }
.failed, [data-kind=failed] { --hue: var(--red) }
* { box-sizing: border-box }
[hidden] { display: none !important }
:focus-visible, .entry:focus-visible .card { outline: 2px solid var(--accent); outline-offset: 2px }
.entry:focus-visible { outline: none }
body { max-width: 68rem; margin: 0 auto; padding: 0 1.25rem; background: var(--page); color: var(--text); font: 15px/1.45 system-ui, sans-serif }
header { display: flex; justify-content: space-between; align-items: center; gap: 1rem; padding: 1.5rem 0 .5rem }
h1, h2, h3, p { margin: 0; overflow-wrap: anywhere }
h1 { font-size: 1.45rem; letter-spacing: -.01em }
header p, .details, time, footer, #count, summary { color: var(--soft) }
button, input { font: inherit; color: inherit }
button, .chip, #search { border: 1px solid var(--line); border-radius: 8px; background: var(--card); padding: .3rem .7rem }
button, .chip, summary { cursor: pointer }
#theme, .chip { font-size: .85rem; white-space: nowrap }
search { position: sticky; top: 0; z-index: 1; padding: .7rem 0; background: var(--page); border-bottom: 1px solid var(--line) }
search, #filters { display: flex; flex-wrap: wrap; gap: .4rem }
#search { flex: 1 1 9rem; min-width: 0 }
.chip { display: flex; align-items: center; gap: .35rem; padding: .3rem .55rem }
.chip input { margin: 0; accent-color: var(--hue) }
.chip b { color: var(--soft); font-weight: 400 }
.note { margin-top: .75rem; padding: .4rem .75rem; border-left: 3px solid var(--amber); background: var(--card) }
ol { list-style: none; margin: 0; padding: 0 }
h2 { padding: 1rem 0 .6rem; font-size: .78rem; letter-spacing: .05em; text-transform: uppercase; color: var(--soft) }
.entry { position: relative; display: grid; grid-template-columns: 6.2rem minmax(0, 1fr); padding-bottom: .55rem; scroll-margin: 7rem 0 2rem }
.entry::before, .entry::after { content: ""; position: absolute }
.entry::before { left: calc(5.1rem - 1px); inset-block: 0; border-left: 2px solid var(--line) }
.entry::after { left: calc(5.1rem - 8px); top: .85rem; width: 10px; height: 10px; border: 3px solid var(--page); border-radius: 50%; background: var(--hue) }
time { padding-top: .75rem; font-size: .85rem; font-variant-numeric: tabular-nums }
.card { display: flex; flex-wrap: wrap; align-items: start; gap: .5rem 1rem; padding: .65rem .9rem; border: 1px solid var(--line); border-radius: 10px; background: var(--card) }
.entry:is([data-kind=focus], [data-kind=window]) .card { border-color: transparent; background: none }
.entry:is([data-kind=focus], [data-kind=window], [data-kind=memory]) h3 { font-weight: 400; white-space: pre-line }
.entry:is([data-kind=memory], .failed) .card { border-color: color-mix(in srgb, var(--hue) 45%, var(--line)) }
.text { flex: 1 1 20rem; min-width: 0 }
h3 { font-size: 1rem; font-weight: 600 }
.failure { padding: .05rem .5rem; border-radius: 1rem; font-size: .78rem; color: var(--red); background: color-mix(in srgb, var(--red) 14%, transparent) }
.details { font-size: .85rem }
.details bdi + bdi::before { content: "· " }
.part { margin-top: .4rem; padding-left: .6rem; border-left: 2px solid var(--hue); color: var(--soft); font: .8rem/1.55 ui-monospace, Consolas, monospace; white-space: pre-wrap; overflow-wrap: anywhere }
.added { color: var(--green) }
.removed, .problem { color: var(--red) }
.changed { color: var(--amber) }
.frame { position: relative; padding: 0; overflow: hidden; width: fit-content }
button.frame { cursor: zoom-in }
.frame img { display: block; width: auto; height: auto; max-width: 15rem; max-height: 9.5rem }
.frame svg { position: absolute; inset: 0; width: 100%; height: 100% }
.frame rect { fill: none; stroke: #ff2d87; stroke-width: 2; vector-effect: non-scaling-stroke }
dialog { max-width: 96vw; max-height: 96vh; padding: .75rem; border: 1px solid var(--line); border-radius: 12px; background: var(--card); color: inherit }
dialog::backdrop { background: #000b }
dialog form { display: flex; justify-content: space-between; align-items: center; gap: 1rem; margin-bottom: .6rem }
dialog .frame img { max-width: 92vw; max-height: 82vh }
#count, footer { padding: .6rem 0; font-size: .85rem; text-align: center }
kbd { margin-left: .6rem; padding: 0 .35rem; border: 1px solid var(--line); border-radius: 4px; background: var(--card); font: inherit }
`;

export const SCRIPT = `
const one = (selector, within = document) => within.querySelector(selector);
const all = (selector, within = document) => [...within.querySelectorAll(selector)];
const fold = (text) => text.normalize("NFKD").replace(/[\\u0300-\\u036f]/g, "").toLowerCase();
const [search, dialog, entries] = [one("#search"), one("dialog"), all(".entry")];

function filter() {
  const on = new Set(all("#filters :checked").map((box) => box.value));
  const words = fold(search.value).split(/\\s+/).filter(Boolean);
  const holds = (node) => words.every((word) => (node.folded ??= fold(node.textContent)).includes(word));
  let day;
  for (const item of all("ol > li")) {
    if (item.matches(".day")) {
      day = item;
      day.hidden = true;
      continue;
    }
    const parts = all(".part", item);
    for (const part of parts) part.hidden = !on.has(part.dataset.kind);
    const wanted = on.has(item.dataset.kind) || parts.some((part) => !part.hidden);
    item.hidden = !wanted || !holds(item) || (on.has("failed") && !item.matches(".failed"));
    if (day && !item.hidden) day.hidden = false;
    for (const rest of all("details", item)) rest.open = words.length > 0 && holds(rest);
  }
  one("#count").textContent = entries.filter((entry) => !entry.hidden).length + " of " + entries.length + " shown";
}

function enlarge(entry) {
  const frame = one(".frame", entry);
  if (!frame) return;
  one("p", dialog).textContent = one("time", entry).textContent + " " + one("h3", entry).textContent;
  one(".frame", dialog).replaceChildren(...frame.cloneNode(true).children);
  dialog.showModal();
}

function step(by) {
  const shown = entries.filter((entry) => !entry.hidden);
  const at = shown.indexOf(document.activeElement.closest(".entry"));
  shown[at < 0 ? 0 : at + by]?.focus();
}

one("search").addEventListener("input", filter);
one("ol").addEventListener("click", ({ target }) => target.closest(".frame") && enlarge(target.closest(".entry")));
dialog.addEventListener("click", ({ target }) => target === dialog && dialog.close());
one("#theme").addEventListener("click", () => {
  const root = document.documentElement;
  const dark = root.className ? root.className === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  root.className = dark ? "light" : "dark";
});
addEventListener("keydown", (event) => {
  const { key, target } = event;
  if (dialog.open || event.ctrlKey || event.metaKey || event.altKey) return;
  if (target === search && key !== "Enter") return;
  if (key === "/") search.focus();
  else if (key === "j" || key === "k" || target === search) step(key === "k" ? -1 : 1);
  else if (key === "Enter" && target.matches(".entry")) enlarge(target);
  else return;
  event.preventDefault();
});
`;
