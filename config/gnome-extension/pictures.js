/** Pictures as PNG, each with the rectangle that it shows. Nothing flashes, and no file is written. */
import Gio from "gi://Gio";
import Shell from "gi://Shell";
import { refusal, steady } from "./waiting.js";
import { rectOf } from "./windows.js";

/** `write` gets a stream and the callback of an asynchronous call, and `finish` that call's result. */
async function pngBy(write, finish) {
  const stream = Gio.MemoryOutputStream.new_resizable();
  finish(await new Promise((resolve) => write(stream, (_, result) => resolve(result))));
  stream.close(null);
  return stream.steal_as_bytes();
}

export async function pictureOfScreen(Main, labels, rect) {
  if (!(await steady(Main))) throw refusal("moving");
  // The overview and the switcher show windows away from their places, where those that are off limits can't be blanked.
  if (Main.modalCount > 0) throw refusal("overview");
  const [camera, { x, y, width, height }] = [new Shell.Screenshot(), rect];
  // On Wayland the screen is painted within the call, so the person sees no label blink.
  const png = await pngBy(
    (stream, done) => labels.whileUnpictured(() => camera.screenshot_area(x, y, width, height, stream, done)),
    (result) => camera.screenshot_area_finish(result),
  );
  return { png, rect };
}

export async function pictureOfWindow(window) {
  const [frame, actor] = [window.get_frame_rect(), window.get_compositor_private()];
  const texture = !window.minimized && actor.paint_to_content(null)?.get_texture();
  if (!texture) throw refusal("undrawn");
  const scale = texture.get_width() / actor.width;
  const part = [frame.x - actor.x, frame.y - actor.y, frame.width, frame.height].map((each) =>
    Math.round(each * scale),
  );
  const png = await pngBy(
    (stream, done) => Shell.Screenshot.composite_to_stream(texture, ...part, scale, null, 0, 0, 1, stream, done),
    (result) => Shell.Screenshot.composite_to_stream_finish(result),
  );
  return { png, rect: rectOf(frame) };
}
