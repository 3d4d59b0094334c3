/** Labels above all windows, such as the badge. They take no click. */
import St from "gi://St";

const MAX_LABELS = 32;
const MARGIN = 8;

export class Labels {
  constructor(Main) {
    this.Main = Main;
    /** Each has its `client`, `name`, `actor` and whether it is `unpictured`. A hidden one is kept for the next time. */
    this.all = [];
  }

  find(client, name) {
    return this.all.find((each) => each.client === client && each.name === name);
  }

  add(client, name) {
    if (this.all.length >= MAX_LABELS) throw new Error("There are too many labels.");
    const label = { client, name, actor: new St.Label() };
    this.Main.uiGroup.add_child(label.actor);
    this.all.push(label);
    return label;
  }

  show(client, name, { text, colour, at, unpictured }) {
    const { actor } = Object.assign(this.find(client, name) ?? this.add(client, name), { unpictured });
    const background = `#${Number(colour).toString(16).padStart(6, "0")}`;
    const style = `background-color: ${background}; color: white; padding: 4px 10px; border-radius: 6px;`;
    Object.assign(actor, { text, style, visible: true });
    const area = this.Main.layoutManager.getWorkAreaForMonitor(this.Main.layoutManager.primaryIndex);
    const [, width] = actor.get_preferred_width(-1);
    actor.set_position(at?.x ?? area.x + area.width - width - MARGIN, at?.y ?? area.y + MARGIN);
  }

  hide(client, name) {
    this.find(client, name)?.actor.hide();
  }

  removeAll(client) {
    for (const { actor } of this.all.filter((each) => each.client === client)) actor.destroy();
    this.all = this.all.filter((each) => each.client !== client);
  }

  whileUnpictured(paint) {
    const actors = this.all.filter(({ unpictured }) => unpictured).map(({ actor }) => actor);
    for (const actor of actors) actor.opacity = 0;
    try {
      paint();
    } finally {
      for (const actor of actors) actor.opacity = 255;
    }
  }
}
