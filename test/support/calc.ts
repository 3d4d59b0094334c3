/** LibreOffice Calc with GTK 3, and the flat ODS sheets that it is given. */
import { mkdirSync, mkdtempSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { PrivateDesktop } from "../../adapters/private-desktop/index.js";

const ODF = "urn:oasis:names:tc:opendocument:xmlns";
const NAMESPACES = {
  office: "office:1.0",
  table: "table:1.0",
  text: "text:1.0",
  style: "style:1.0",
  number: "datastyle:1.0",
  of: "of:1.2",
};

const NO_TIPS = `<oor:items xmlns:oor="http://openoffice.org/2001/registry"><item oor:path="/org.openoffice.Office.Common/Misc">
<prop oor:name="ShowTipOfTheDay" oor:op="fuse"><value>false</value></prop></item></oor:items>`;

/** A number is a cell's value, a string that starts with `<` is the cell's own XML, and any other string is its text. */
export type Cell = string | number;

function cell(content: Cell): string {
  if (typeof content === "number") return `<table:table-cell office:value-type="float" office:value="${content}"/>`;
  if (content.startsWith("<")) return content;
  return `<table:table-cell office:value-type="string"><text:p>${content}</text:p></table:table-cell>`;
}

export const row = (cells: Cell[], attributes = ""): string =>
  `<table:table-row ${attributes}>${cells.map(cell).join("")}</table:table-row>`;

export interface Sheet {
  /** The file's name without its ending, and the sheet's name. */
  name: string;
  /** The XML of the table's columns, if it needs any, and of its rows. */
  rows: string[];
  /** The XML of automatic styles. */
  styles?: string;
  /** XML that follows the table, such as a database range. */
  after?: string;
}

function flatOds({ name, rows, styles = "", after = "" }: Sheet): string {
  const namespaces = Object.entries(NAMESPACES).map(([prefix, urn]) => `xmlns:${prefix}="${ODF}:${urn}"`);
  return `<?xml version="1.0" encoding="UTF-8"?>
<office:document ${namespaces.join(" ")} office:version="1.2" office:mimetype="application/vnd.oasis.opendocument.spreadsheet">
<office:automatic-styles>${styles}</office:automatic-styles>
<office:body><office:spreadsheet><table:table table:name="${name}">
${rows.join("\n")}
</table:table>${after}</office:spreadsheet></office:body></office:document>`;
}

/**
 * Starts Calc on the sheet, with a fresh profile. It ends with the desktop. `window` is a part of its window's title,
 * in which the caller waits for a cell. `path` is the file that File > Save writes.
 */
export function openCalc(desktop: PrivateDesktop, sheet: Sheet): { window: string; path: string } {
  const folder = mkdtempSync(join(desktop.dir, "calc-"));
  const window = `${sheet.name}.fods`;
  const path = join(folder, window);
  writeFileSync(path, flatOds(sheet));
  mkdirSync(join(folder, "user"));
  writeFileSync(join(folder, "user", "registrymodifications.xcu"), NO_TIPS);
  const args = [`-env:UserInstallation=file://${folder}`, "--norestore", "--nologo", "--calc", path];
  desktop.spawn("soffice", args, { cwd: desktop.dir, env: { HOME: desktop.dir, SAL_USE_VCLPLUGIN: "gtk3" } });
  return { window, path };
}
