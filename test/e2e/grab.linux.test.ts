/** A prompt of another program that grabs the keyboard, as those for passwords do. */
import { expect, it } from "vitest";
import { ok, refused, waitFor } from "../support/results.js";
import { useLinuxStage } from "../support/stage.js";

const PROMPT = `import gi
gi.require_version("Gtk", "3.0")
from gi.repository import Gtk, Gdk
window, box, entry, cancel = Gtk.Window(title="Unlock"), Gtk.Box(), Gtk.Entry(), Gtk.Button(label="Cancel")
def grab(*_):
    window.get_display().get_default_seat().grab(window.get_window(), Gdk.SeatCapabilities.KEYBOARD, True, None, None, None, None)
    window.set_title("Unlock now")
entry.connect("changed", lambda _: window.set_title("Unlock got " + entry.get_text()))
cancel.connect("clicked", Gtk.main_quit)
window.connect("map-event", grab)
box.add(entry), box.add(cancel), window.add(box), window.set_keep_above(True), window.show_all()
Gtk.main()`;

const stage = useLinuxStage();

it("gets no key that is meant for another window, and can itself be answered", async () => {
  const { client, desktop } = stage;
  const fixture = await stage.open("gtk3", "Letter");
  desktop.spawn("/usr/bin/python3", ["-c", PROMPT]);
  await waitFor(client, { window: "Unlock now" });
  const typing = { window: "Letter", target: 'textbox "Name"', text: "private", method: "unicode" };
  const refusal = { code: "blocked", message: expect.stringMatching(/Unlock now.* holds the keyboard/) };
  expect(await refused(client, "type", typing)).toMatchObject(refusal);
  expect(await refused(client, "press", { window: "Letter", keys: "a" })).toMatchObject(refusal);

  await ok(client, "press", { window: "Unlock", keys: "z" });
  await waitFor(client, { window: "Unlock got z" });
  await ok(client, "click", { window: "Unlock", target: "Cancel" });
  await waitFor(client, { window: "Unlock", state: "absent" });
  await ok(client, "type", typing);
  expect((await fixture.state()).name).toBe("private");
});
