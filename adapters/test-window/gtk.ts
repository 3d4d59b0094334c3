/** The disposable window on Linux, made with the system's GTK 3. */
import koffi from "koffi";
import { type NativeWindow, PATCH_COLOUR, TURN_MS } from "./protocol.js";

const LAYOUT = `<interface><object class="GtkWindow" id="window">
  <property name="default-width">360</property><property name="window-position">center</property>
  <child><object class="GtkBox">
    <property name="orientation">vertical</property><property name="spacing">6</property>
    <property name="margin">12</property>
    ${["Name", "Notes", "Password"].map(field).join("")}
    <child><object class="GtkCheckButton" id="Agree"><property name="label">Agree</property></object></child>
    <child><object class="GtkButton" id="Count"><property name="label">Count</property></object></child>
    ${label("status", "Ready")}${label("patch", "Patch")}
  </object></child>
</object></interface>`;

function label(id: string, text: string, more = ""): string {
  const properties = `<property name="label">${text}</property><property name="xalign">0</property>${more}`;
  return `<child><object class="GtkLabel" id="${id}">${properties}</object></child>`;
}

function field(name: string): string {
  return `${label(`${name}Label`, name, `<property name="mnemonic-widget">${name}</property>`)}
    <child><object class="GtkEntry" id="${name}">
      <property name="visibility">${name !== "Password"}</property>
    </object></child>`;
}

function loadGtk(): ReturnType<typeof koffi.load> {
  try {
    // GtkBuilder looks its classes up among the global symbols.
    return koffi.load("libgtk-3.so.0", { global: true });
  } catch (cause) {
    throw new Error("The test window needs GTK 3. On Debian or Ubuntu: sudo apt-get install libgtk-3-0", { cause });
  }
}

export function openWindow(title: string): NativeWindow {
  const gtk = loadGtk();
  const handlerType = koffi.pointer(koffi.proto("int Handler()"));
  const handler = (react: () => unknown): unknown => koffi.register(() => react() ?? 0, handlerType);
  const builderOf = gtk.func("void *gtk_builder_new_from_string(str, intptr)");
  const objectOf = gtk.func("void *gtk_builder_get_object(void *, str)");
  const connect = gtk.func("ulong g_signal_connect_data(void *, str, Handler *, void *, void *, int)");
  const iterate = gtk.func("int g_main_context_iteration(void *, int)");
  const setLabel = gtk.func("void gtk_label_set_text(void *, str)");
  const textOf = gtk.func("str gtk_entry_get_text(void *)");
  const isChecked = gtk.func("int gtk_toggle_button_get_active(void *)");

  gtk.func("void g_set_prgname(str)")("deskwatch");
  if (!gtk.func("int gtk_init_check(void *, void *)")(null, null)) {
    throw new Error("GTK can't open the display. Run this inside your desktop session.");
  }
  const builder = builderOf(LAYOUT, -1);
  const part = (id: string): unknown => objectOf(builder, id);
  const on = (id: string, signal: string, react: () => void): void =>
    connect(part(id), signal, handler(react), null, null, 0);

  let count = 0;
  let open = true;
  on("Count", "clicked", () => setLabel(part("status"), `Counted ${++count}`));
  on("window", "destroy", () => {
    open = false;
  });
  const ground = Float64Array.from([...PATCH_COLOUR, 255], (level) => level / 255);
  gtk.func("void gtk_widget_override_background_color(void *, int, double *)")(part("patch"), 0, ground);
  gtk.func("void gtk_window_set_title(void *, str)")(part("window"), title);
  gtk.func("void gtk_widget_show_all(void *)")(part("window"));
  const wakeAgain = handler(() => 1);
  gtk.func("uint g_timeout_add(uint, Handler *, void *)")(TURN_MS, wakeAgain, null);

  return {
    turn() {
      iterate(null, 1);
      return open;
    },
    state: () => ({
      name: textOf(part("Name")),
      notes: textOf(part("Notes")),
      password: textOf(part("Password")),
      agree: isChecked(part("Agree")) !== 0,
      count,
    }),
    setStatus: (text) => setLabel(part("status"), text),
  };
}
