/** The entry for GNOME 45 and later. */
import { getKeyboardManager } from "resource:///org/gnome/shell/misc/keyboardManager.js";
import * as Main from "resource:///org/gnome/shell/ui/main.js";
import { Service } from "./service.js";

export default class {
  enable() {
    this.service = new Service(Main, getKeyboardManager());
  }

  disable() {
    this.service?.close();
    this.service = undefined;
  }
}
