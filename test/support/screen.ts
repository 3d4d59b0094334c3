import { vi } from "vitest";
import { Connection } from "../../adapters/x11/connection.js";

const Z_PIXMAP = 2;

/** The colour that the person sees at a point of an X display, which a shot need not show. */
export async function colourOnScreen(env: Record<string, string>, { x, y }: { x: number; y: number }) {
  vi.stubEnv("DISPLAY", env.DISPLAY).stubEnv("XAUTHORITY", env.XAUTHORITY);
  const connection = await Connection.open({ log: console, fail() {} }).finally(() => vi.unstubAllEnvs());
  try {
    const { data } = await connection.ask("GetImage", Z_PIXMAP, connection.root, x, y, 1, 1, 0xffffffff);
    return data.readUInt32LE() & 0xffffff;
  } finally {
    connection.close();
  }
}
