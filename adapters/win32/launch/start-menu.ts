/** The programs in the Start menu. COM must be initialised. */
import { readdirSync } from "node:fs";
import { win32 } from "node:path";
import type { MenuEntry } from "../../launch-target.js";
import { C, declarations, ole32, shell32, shlwapi } from "../api/programs.js";
import { call, type Out } from "../ffi/com.js";
import { guidBytes } from "../ffi/declarations.js";
import { textFrom } from "../files.js";

/** Further entries of a folder are not searched. */
const MAX_ENTRIES = 5000;
/** The shell's folder of all that Start lists, in the display language. Its items are named by their application ids. */
const APPS = "shell:AppsFolder";
const { guids, interfaces } = declarations;
const { IShellItem: ITEM, IShellFolder: FOLDER, IEnumIDList: LIST } = interfaces;

/** `child` is the id list of one of the folder's items. */
function nameOf(folder: bigint, child: bigint, form: number): string {
  const name = Buffer.alloc(C["sizeof(STRRET)"]);
  if (!call(folder, FOLDER.GetDisplayNameOf, child, form, name)) return "";
  return textFrom((buffer, chars) => shlwapi.StrRetToBufW(name, child, buffer, chars));
}

/** The items of a folder of the shell, or none if there is no such folder. */
export function itemsIn(path: string): MenuEntry[] {
  const [item, folder, list]: [Out, Out, Out] = [[null], [null], [null]];
  shell32.SHCreateItemFromParsingName(path, null, guidBytes(guids.IID_IShellItem), item);
  const asFolder = [guidBytes(guids.BHID_SFObject), guidBytes(guids.IID_IShellFolder)];
  if (item[0]) call(item[0], ITEM.BindToHandler, null, ...asFolder, folder);
  if (folder[0]) call(folder[0], FOLDER.EnumObjects, 0, C.SHCONTF_NONFOLDERS, list);
  const entries: MenuEntry[] = [];
  for (let count = 0; folder[0] && list[0] && count < MAX_ENTRIES; count++) {
    const child: Out = [null];
    if (!call(list[0], LIST.Next, 1, child, null) || !child[0]) break;
    const id = nameOf(folder[0], child[0], C.SHGDN_INFOLDER | C.SHGDN_FORPARSING);
    if (id) entries.push({ names: [nameOf(folder[0], child[0], C.SHGDN_NORMAL), id], file: `${path}\\${id}` });
    ole32.CoTaskMemFree(child[0]);
  }
  if (list[0]) call(list[0], LIST.Release);
  if (folder[0]) call(folder[0], FOLDER.Release);
  if (item[0]) call(item[0], ITEM.Release);
  return entries;
}

/** Windows' own shortcuts have English file names in every language. */
function shortcutsBelow(root: string | undefined): MenuEntry[] {
  if (!root) return [];
  const folder = win32.join(root, String.raw`Microsoft\Windows\Start Menu\Programs`);
  const within = (path: string): string[] => {
    try {
      return readdirSync(path, { withFileTypes: true }).flatMap((entry) =>
        entry.isDirectory() ? within(win32.join(path, entry.name)) : win32.join(path, entry.name),
      );
    } catch {
      return [];
    }
  };
  const files = within(folder).filter((file) => /\.lnk$/i.test(file));
  return files.slice(0, MAX_ENTRIES).map((file) => ({ names: [win32.parse(file).name], file }));
}

/** The shortcuts come first, since only they take arguments. */
export function startMenu(): MenuEntry[] {
  return [...[process.env.APPDATA, process.env.ProgramData].flatMap(shortcutsBelow), ...itemsIn(APPS)];
}
