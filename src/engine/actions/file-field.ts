/** Telling a file dialog from any other, and its field for the file's name from its other fields. */
import type { Mirror } from "../../../streams/mirror/mirror.js";
import { type View, wordingOf } from "../../../streams/mirror/view.js";
import { ROW_ROLES } from "../../../streams/model.js";
import type { Node, WindowInfo } from "../../../streams/ports.js";
import { fold } from "../../../streams/text.js";
import { elementsOf, type Found } from "../windows/look.js";

/** What Windows and Qt call the field for a file's name, in the common languages. */
const FILE_WORD = new RegExp(
  fold(
    "file|datei|fichier|archivo|arquivo|bestand|plik|soubor|dosya|filnam|filnavn|файл|文件|檔案|ファイル|파일|แฟ้ม|ไฟล์|tệp",
  ),
);
/**
 * The ids of that field, which no language changes, best first: in Windows' dialogs to save, to open, to pick a folder
 * or of the old style, in Qt's, and that of the edit control inside the first.
 */
const NAME_IDS = [/^FileNameControlHost$/, /^1148$/, /^1152$/, /\bfileNameEdit$/, /^1001$/];

/** What a browser calls its own dialogs, and how an application that is built on one may begin a title of its own. */
const FILE_TITLE = /^(open|save|select|upload) (files?|folder|as)\b[^?]*$/i;
const OWN_TITLE = /^(open|save|select|upload|choose|pick|import|export|attach|add|load|insert)\b[^?]*$/i;
/** A list of files needs this much room, and a question takes less. */
const LEAST_SIZE = { width: 480, height: 320 };

const nodesOf = ({ tree }: Mirror): Node[] => tree?.descendants(tree.rootId) ?? [];

/** Only on Windows do elements have ids of their own. */
export function isWindowsDialog(mirror: Mirror): boolean {
  return nodesOf(mirror).some(({ automationId }) => automationId !== undefined);
}

/** Any other dialog must not get a path and Enter. GTK marks its chooser as a dialog within the window. */
export function isFileDialog(mirror: Mirror): boolean {
  const nodes = nodesOf(mirror);
  const has = (...wanted: View["role"][]): boolean => nodes.some(({ role }) => wanted.includes(role));
  // Any dialog may have a control with the number 1001 or 1152.
  const namesFile = nodes.some(
    ({ role, name, caption = "", automationId = "" }) =>
      ["textbox", "combobox"].includes(role) &&
      (FILE_WORD.test(fold(name || caption)) || NAME_IDS.slice(0, 2).some((id) => id.test(automationId))),
  );
  return has("table", "list", "tree") && !has("spinbutton") && (namesFile || has("dialog"));
}

/** For a dialog without a tree. `isExpected`: it has been opened just now, with what was said to open one. */
export function looksLikeFileDialog(
  { title, client }: Pick<WindowInfo, "title" | "client">,
  isExpected: boolean,
): boolean {
  const hasRoom = client.width >= LEAST_SIZE.width && client.height >= LEAST_SIZE.height;
  return hasRoom && (isExpected ? OWN_TITLE : FILE_TITLE).test(title);
}

/** By its id, else by its label. GTK's has neither, and has the focus in a dialog that has just opened. */
export function nameField(mirror: Mirror): Found | undefined {
  const { tree } = mirror;
  // In Windows' list of files each name is a field too, and typing there renames the file.
  const inList = ({ id }: View): boolean => !!tree?.ancestors(id).some(({ role }) => ROW_ROLES.has(role));
  const onWindows = isWindowsDialog(mirror);
  const fields = elementsOf([mirror]).filter(({ view }) => view.editable && !view.multiline && !inList(view));
  const withId = (id: RegExp): Found | undefined =>
    fields.find(({ view }) => id.test(tree?.node(view.id)?.automationId ?? ""));
  const label = onWindows ? /^file ?name:?$/ : /^(file ?)?name:?$/;
  return (
    NAME_IDS.map(withId).find(Boolean) ??
    fields.findLast(({ view }) => label.test(fold(wordingOf(view)))) ??
    fields.findLast(({ view }) => !onWindows && view.holdsFocus && !/search/.test(fold(wordingOf(view))))
  );
}
