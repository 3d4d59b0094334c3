import { createHash } from "node:crypto";
import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { PSM, Word, Worker } from "tesseract.js";
import { OneAtATime } from "../../streams/one-at-a-time.js";
import type { Bitmap, Ocr, OcrOptions, OcrPage, TextLine } from "../../streams/ports.js";
import { Recent } from "../../streams/recent.js";
import { languageFiles, readLanguage } from "./languages.js";
import { findLines } from "./segment.js";
import { cutStrip, print, type Strip } from "./strip.js";
import { tesseract, WORKER_FILE } from "./tesseract.js";

/** Lines whose reading is kept, so that a window that changed costs only its new lines. */
const REMEMBERED_LINES = 5000;
/** Icons and ornaments read as short words that Tesseract is unsure of. */
const SURE = { short: 60, line: 20 };

/** A line's text, and the columns of its strip that hold it. */
type Reading = (Omit<TextLine, "rect"> & { from: number; to: number }) | null;

const isNoise = ({ text, confidence }: Word): boolean =>
  /^[|¦]+$/.test(text) || (text.length <= 2 && confidence < SURE.short);

/** A lone letter that looks the same in both cases is read as both, with the confidence shared between them. */
function undoubled(word: Word): Word {
  const { text, confidence, bbox } = word;
  const doubled = /^(.)\1$/i.test(text) && text[0] !== text[1] && bbox.x1 - bbox.x0 < 1.2 * (bbox.y1 - bbox.y0);
  return doubled ? { ...word, text: text.toUpperCase().slice(1), confidence: Math.max(confidence, SURE.short) } : word;
}

/** tesseract.js loads all languages from one folder, and downloads them if it is given none. */
async function startWorker(files: [code: string, file: string][]): Promise<Worker> {
  const langPath = await mkdtemp(join(tmpdir(), "deskwatch-ocr-"));
  try {
    for (const [code, file] of files) await writeFile(join(langPath, `${code}.traineddata`), readLanguage(file));
    const codes = files.map(([code]) => code);
    // Without a handler, a failed call is also thrown where nothing can catch it.
    const options = {
      workerPath: WORKER_FILE,
      langPath,
      gzip: false,
      cacheMethod: "none",
      errorHandler: (): void => {},
    };
    const worker = await tesseract.createWorker(codes, tesseract.OEM.LSTM_ONLY, options);
    await worker.setParameters({ tessedit_do_invert: "0", user_defined_dpi: "300" });
    return worker;
  } finally {
    await rm(langPath, { recursive: true, force: true, maxRetries: 5 });
  }
}

/** Runs Tesseract, one call at a time. */
export class Engine implements Ocr {
  private readonly known = new Recent<string, Reading>(REMEMBERED_LINES);
  private readonly calls = new OneAtATime();
  private worker: Worker | undefined;
  /** The worker's languages and their folder, which each client may set. */
  private spoken: string | undefined;

  read(bitmap: Bitmap, options: OcrOptions, signal: AbortSignal): Promise<OcrPage> {
    const deadline = performance.now() + options.ms;
    return this.calls.run(() => this.readNow(bitmap, options, deadline, signal));
  }

  async close(): Promise<void> {
    await this.worker?.terminate();
  }

  private async readNow(bitmap: Bitmap, options: OcrOptions, deadline: number, signal: AbortSignal): Promise<OcrPage> {
    signal.throwIfAborted();
    const worker = await this.speaking(options);
    const { boxes, dropped } = findLines(bitmap, options.skip);
    const page: OcrPage = { lines: [], unread: 0, dropped };
    for (const line of boxes) {
      signal.throwIfAborted();
      const strip = cutStrip(bitmap, line);
      const key = createHash("sha1").update(`${strip.box.width} `).update(strip.grey).digest("base64");
      let reading = this.known.get(key);
      if (reading === undefined && performance.now() > deadline) {
        page.unread++;
        continue;
      }
      if (reading === undefined) reading = await this.recognize(worker, strip);
      this.known.set(key, reading);
      if (!reading) continue;
      const { from, to, ...read } = reading;
      const { x, y, height } = strip.box;
      const rect = { x: bitmap.rect.x + x + from, y: bitmap.rect.y + y, width: to - from, height };
      page.lines.push({ ...read, rect });
    }
    return page;
  }

  private async recognize(worker: Worker, strip: Strip): Promise<Reading> {
    const { png, toColumn } = await print(strip);
    const wordsAs = async (mode: PSM): Promise<Word[]> => {
      await worker.setParameters({ tessedit_pageseg_mode: mode });
      const { blocks } = (await worker.recognize(png, {}, { text: false, blocks: true })).data;
      return (blocks ?? []).flatMap(({ paragraphs }) =>
        paragraphs.flatMap(({ lines }) => lines.flatMap(({ words }) => words)),
      );
    };
    let all = await wordsAs(tesseract.PSM.SINGLE_LINE);
    // In a lone character Tesseract often finds no line.
    if (all.length === 0) all = await wordsAs(tesseract.PSM.RAW_LINE);
    all = all.map(undoubled);
    const words = all.slice(
      all.findIndex((word) => !isNoise(word)),
      all.findLastIndex((word) => !isNoise(word)) + 1,
    );
    const [head, tail] = [words[0], words.at(-1)];
    const confidence = Math.round(words.reduce((sum, word) => sum + word.confidence, 0) / words.length);
    if (!head || !tail || confidence < SURE.line) return null;
    const from = toColumn(head.bbox.x0);
    const text = words.map((word) => word.text).join(" ");
    return { text, confidence, from, to: Math.max(from + 1, toColumn(tail.bbox.x1)) };
  }

  private async speaking({ lang, folder }: OcrOptions): Promise<Worker> {
    const wanted = `${lang} ${folder}`;
    if (this.worker && wanted === this.spoken) return this.worker;
    const files = languageFiles(lang, folder);
    await this.close();
    this.worker = undefined;
    this.known.clear();
    this.worker = await startWorker(files);
    this.spoken = wanted;
    return this.worker;
  }
}
