/** The entry for GNOME 43 and 44, which load a script and no module. It is installed as extension.js. */
// biome-ignore lint/correctness/noUnusedVariables: the Shell calls it
function init({ dir }) {
  let starting;
  return {
    enable() {
      const keyboards = imports.misc.keyboardManager.getKeyboardManager();
      starting = import(dir.get_child("service.js").get_uri())
        .then(({ Service }) => new Service(imports.ui.main, keyboards))
        .catch(logError);
    },
    disable() {
      starting?.then((service) => service?.close());
    },
  };
}
