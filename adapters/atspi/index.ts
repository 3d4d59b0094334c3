/** Accessibility trees on Linux: AT-SPI, spoken as plain D-Bus calls. */
import type { Message } from "dbus-native";
import { DeskError, messageOf } from "../../streams/errors.js";
import type { OpenAdapter } from "../../streams/ports.js";
import { AtspiAccessibility } from "./accessibility.js";
import { DAEMON, DEPARTURES, hangUp, joinAccessibilityBus, match, REGISTRY } from "./bus.js";
import { overhear } from "./notifications.js";
import { Showing } from "./showing.js";

export const open: OpenAdapter<"accessibility"> = async (context) => {
  const env = { ...process.env };
  const bus = await joinAccessibilityBus(env);
  await match(bus, "AddMatch", DEPARTURES).catch((error) => {
    hangUp(bus);
    throw error;
  });
  const accessibility = new AtspiAccessibility(bus, env);

  const showing = new Showing(env);
  const stopOverhearing = await overhear(env, showing, (heard) => accessibility.announcements.push(heard)).catch(
    (error) => context.log.warn("Desktop notifications can't be heard", { cause: messageOf(error) }),
  );

  let ended = false;
  const lost = (what: string): void => {
    if (ended) return;
    ended = true;
    const cure = "deskwatch connects again by itself; restart programs that then stay unreadable.";
    context.fail(new DeskError("interrupted", `The accessibility ${what} has ended. ${cure}`));
  };
  bus.connection.on("close", () => lost("bus"));
  bus.connection.on("message", ({ sender, member, body }: Message) => {
    if (sender !== DAEMON.destination || member !== "NameOwnerChanged") return;
    // A new registry doesn't know which events we asked for.
    if (body?.[0] === REGISTRY) lost("registry");
    else accessibility.left(String(body?.[0]));
  });

  const close = async (): Promise<void> => {
    ended = true;
    stopOverhearing?.();
    accessibility.dispose();
    hangUp(bus);
  };
  return { ports: { accessibility: Object.assign(accessibility, { notifications: () => showing.now() }) }, close };
};
