/** Tesseract's language data: English from our own package, the others from the person's folder. Never the network. */
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { DeskError } from "../../streams/errors.js";
import { ENGLISH_FILE } from "./tesseract.js";

const DATA_FILE = /^(\w+)\.traineddata(\.gz)?$/;

function installed(folder: string): Map<string, string> {
  const files = new Map([["eng", ENGLISH_FILE]]);
  try {
    for (const name of readdirSync(folder)) {
      const code = DATA_FILE.exec(name)?.[1];
      if (code) files.set(code, join(folder, name));
    }
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== "ENOENT") throw error;
  }
  return files;
}

/** The file of each language in a list such as `deu+eng`. */
export function languageFiles(lang: string, folder: string): [code: string, file: string][] {
  const files = installed(folder);
  return [...new Set(lang.split("+"))].map((code) => {
    const file = files.get(code);
    if (file) return [code, file];
    throw new DeskError(
      "unsupported",
      `There is no OCR data for "${code}". Put Tesseract's ${code}.traineddata into ${folder}, or use one of: ${[...files.keys()].join(", ")}.`,
    );
  });
}

/** A data file begins with the offsets of its parts. This is the place of the neural network's among them. */
const LSTM_OFFSET_AT = 4 + 17 * 8;

/** Checked here, since tesseract.js throws outside any promise when Tesseract refuses a file. */
export function readLanguage(file: string): Buffer {
  try {
    const data = file.endsWith(".gz") ? gunzipSync(readFileSync(file)) : readFileSync(file);
    const network = Number(data.readBigInt64LE(LSTM_OFFSET_AT));
    if (network > 0 && network < data.length) return data;
    throw new Error("it holds no neural network");
  } catch (cause) {
    throw new DeskError("unsupported", `${file} is not data for Tesseract 4 or 5. Replace or remove it.`, { cause });
  }
}
