import fc from "fast-check";
import { expect, it } from "vitest";
import { FrameReader, LINE_BYTES } from "../../../adapters/mimo/frames.js";

function read(text, sizes = [Infinity]) {
  const signals = [];
  const reader = new FrameReader("s3cr3t", (signal) => signals.push(signal));
  const bytes = Buffer.from(text);
  for (let at = 0, turn = 0; at < bytes.length; at += sizes[turn++ % sizes.length]) {
    reader.feed(bytes.subarray(at, at + sizes[turn % sizes.length]));
  }
  reader.end();
  return signals;
}

const event = (type, data) => ({ kind: "event", type, data });
const lost = (type, why) => ({ kind: "lost", type, why });
const full = "x".repeat(LINE_BYTES - "data: ".length);

const FRAMES = [
  [["event: ui", 'data: {"text":', 'data: "完成🙂"}'], event("ui", { text: "完成🙂" })],
  [['data: {"type":"busy"}'], event("busy", { type: "busy" })],
  [["id: 1", "data: plain"], event("message", "plain")],
  [["event: closed"], event("closed", {})],
  [["event: s3cr3t", "data: 1"], event("***", 1)],
  [[": ping"], { kind: "ping" }],
  [["event: ui", `data: ${full}`], event("ui", full)],
  [["event: ui", `data: ${full}x`, "data: the rest"], lost("ui", "oversized_line")],
  [[`data: ${"完".repeat(LINE_BYTES / 2)}`], lost("unknown", "oversized_line")],
  [["event: ui", ...Array(5).fill(`data: ${full}`)], lost("ui", "oversized_frame")],
];

it("gives the same signals whatever the chunks and line ends", () => {
  const frames = fc.array(fc.nat(FRAMES.length - 1), { maxLength: 8 });
  const sizes = fc.array(fc.constantFrom(1, 2, 3, 7), { maxLength: 20 });
  const rest = fc.constantFrom(500, 70_000, Infinity);
  const property = fc.property(frames, fc.constantFrom("\n", "\r\n", "\r"), sizes, rest, (picks, end, small, large) => {
    const text = picks.map((pick) => FRAMES[pick][0].join(end) + end + end).join("");
    expect(read(text, [...small, large])).toEqual(picks.map((pick) => FRAMES[pick][1]));
  });
  fc.assert(property, { seed: 11, numRuns: 150 });
});

it("takes a frame of 256 KiB, and skips one of a byte more", () => {
  const lines = (last) => [...Array(3).fill(`data: ${full}`), "data: y", `data: ${full.slice(last)}`, "\n"].join("\n");
  expect(read(lines(7) + lines(6)).map(({ kind, why }) => why ?? kind)).toEqual(["event", "oversized_frame"]);
});

it("joins two data lines sent byte by byte, after a BOM and with CRLF", () => {
  expect(read("\ufeffevent: ui\r\ndata: 完\r\ndata: 成\r\n\r\n", [1])).toEqual([event("ui", "完\n成")]);
});

it.each([
  ['event: ui\ndata: {"te', [lost("ui", "cut_frame")]],
  ["event: idle\ndata: {}\n", [lost("idle", "cut_frame")]],
  [`data: ${full}xx`, [lost("unknown", "oversized_line")]],
  [": ping\n: pi", [{ kind: "ping" }]],
])("counts a frame that the end cuts, once (%#)", (text, signals) => {
  expect(read(text)).toEqual(signals);
});
