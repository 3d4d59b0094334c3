import { asyncScheduler } from "rxjs";
import { expect, it, vi } from "vitest";
import { AnnouncementQueue, announcementEvents } from "../../streams/announcements.js";
import { Meter } from "../../streams/counters.js";
import { useFakeTime } from "./mirror/application.js";

useFakeTime();

function listen() {
  const [queue, meter, texts] = [new AnnouncementQueue(), new Meter(), []];
  const options = {
    clock: asyncScheduler,
    meter,
    window: () => undefined,
    censor: (event) => event,
    isWanted: ({ app }) => app !== "vault",
  };
  queue.announcements$.pipe(announcementEvents(options)).subscribe(({ text }) => texts.push(text));
  return { meter, texts, say: (text, app = "mail") => queue.push({ source: "notification", app, text }) };
}

it("passes on the first at once, drops echoes and the unwanted, and lets the same words come again later", () => {
  const { say, texts, meter } = listen();
  say("New mail");
  expect(texts).toEqual(["New mail"]);
  say(" New mail ");
  say("123456", "vault");
  say("  ");
  vi.advanceTimersByTime(1000);
  say("New mail");
  expect(texts).toEqual(["New mail", "New mail"]);
  expect(meter.dropped).toEqual({ conflated: 1, unwatched: 1 });
});

it("keeps the latest of a flood, and counts the rest", () => {
  const { say, texts, meter } = listen();
  for (let count = 1; count <= 1000; count++) say(`${count}`);
  vi.runAllTimers();
  expect([texts.length, texts.at(-1)]).toEqual([21, "1000"]);
  expect([meter.produced, meter.delivered + meter.lost]).toEqual([1000, 1000]);
});
