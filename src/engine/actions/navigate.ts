/** Going to an address in a browser, or to a folder in a file manager, through the field that Ctrl+L opens in all of them. */
import { DeskError } from "../../../streams/errors.js";
import { focusIn, inDocument, pathTo, type View } from "../../../streams/mirror/view.js";
import { quote } from "../../../streams/text.js";
import { tap } from "../input/keys.js";
import type { Action } from "../pipeline/action.js";
import { byInput } from "../pipeline/background.js";
import type { Delivery } from "../pipeline/delivery.js";
import type { Plan } from "../pipeline/plan.js";
import { outsidePages, pageIn } from "../query/tabs.js";
import { windowLabel } from "../render/lines.js";
import { pressKey, typeKeys } from "../typing/keying.js";
import { type Found, HINTS_ONLY, ON_READ, RESCAN, until } from "../windows/look.js";
import { namedOrWorking } from "../windows/naming.js";
import { awaited, latest, OUTCOME_WAIT_MS } from "./widget.js";

/** A page is waited for this long. If none begins to load, as for a download, the wait ends sooner. */
const LOADING_MS = 20_000;
const BEGINNING_MS = 3000;
const FIELD_MS = 8000;
const MAX_CHARS = 2000;

export function checkAddress(address: string): void {
  if (address.length > MAX_CHARS || /\p{Cc}/u.test(address))
    throw new DeskError(
      "invalid",
      `An address is one line of ${MAX_CHARS} characters at most. Pass just that as value.`,
    );
  if (/^\s*javascript:/i.test(address))
    throw new DeskError("blocked", "That is a script, which would run in the page. Pass an address.");
}

export async function planNavigate(action: Action, address: string, name: string | undefined): Promise<Plan> {
  const window = namedOrWorking(action, name);
  const mirror = action.desktop.watcher.mirrors.use(window);
  await mirror.ready(ON_READ, action.signal);
  const isAddressField = (view: View | undefined): view is View =>
    !!view?.editable &&
    !view.multiline &&
    !view.states.includes("password") &&
    view.role !== "terminal" &&
    !inDocument(pathTo(mirror.view as View, view.ref) ?? []);
  const focused = async (): Promise<View | undefined> => {
    // GTK 4 tells nothing of the field that it swaps in.
    await mirror.refresh(before ? HINTS_ONLY : RESCAN, action.signal);
    return (mirror.view && focusIn(mirror.view)) || undefined;
  };
  const before = pageIn(mirror);
  const parts = outsidePages(mirror.view);
  const documents = parts.filter(({ role }) => role === "document");
  // In an editor the same keys align a paragraph, select a line or clear the screen.
  const isEditor = (view: View): boolean =>
    !!view.flows ||
    view.role === "terminal" ||
    (view.multiline && view.editable) ||
    view.children.some(({ sheet }) => sheet);
  if (!before && parts.some(isEditor))
    throw new DeskError(
      "unsupported",
      `${windowLabel(window)} is no browser or file manager. Use launch, or pass window.`,
    );

  let arrival = "";
  const awaitPage = async (delivery: Delivery): Promise<void> => {
    const look = (holds: () => boolean) => async (): Promise<true | undefined> => {
      await mirror.refresh(HINTS_ONLY, delivery.signal);
      return holds() || undefined;
    };
    const isLoading = (): boolean => !pageIn(mirror) || !!mirror.tree?.node(pageIn(mirror)?.view.id ?? "")?.loading;
    const isNew = (): boolean => pageIn(mirror)?.view.id !== before?.view.id || pageIn(mirror)?.url !== before?.url;
    const hasBegun = await until(
      delivery,
      BEGINNING_MS,
      look(() => isNew() || isLoading()),
      HINTS_ONLY,
    );
    const hasLoaded =
      hasBegun &&
      (await until(
        delivery,
        LOADING_MS,
        look(() => !isLoading()),
        HINTS_ONLY,
      ));
    const now = quote(pageIn(mirror)?.url ?? "");
    arrival =
      hasLoaded && isNew()
        ? `, which has loaded ${now}`
        : hasBegun && !hasLoaded
          ? ", which is still loading"
          : `, which still shows ${now}`;
  };
  const enter = async (delivery: Delivery): Promise<void> => {
    await tap(delivery, { modifiers: ["Control"], key: "l" });
    const view = await awaited(delivery, focused, isAddressField, FIELD_MS);
    if (!isAddressField(view))
      throw new DeskError(
        "unverified",
        `Ctrl+L gave no address field the focus in ${windowLabel(window)}. Look at it.`,
      );
    const field: Found = { mirror, view };
    await typeKeys(delivery, field, address, true);
    await awaited(
      delivery,
      () => latest(delivery, field),
      (now) => !!now?.value?.startsWith(address),
      OUTCOME_WAIT_MS,
    );
    // The field may have completed it to another address.
    await pressKey(delivery, field, "Delete");
    await pressKey(delivery, field, "Enter");
    if (documents.length > 0) await awaitPage(delivery);
  };
  return {
    verb: "navigate",
    summary: () => `entered the address in ${windowLabel(window)}${arrival}`,
    window,
    named: name !== undefined,
    isPress: true,
    ...byInput(window, ["key", "chord"], enter),
  };
}
