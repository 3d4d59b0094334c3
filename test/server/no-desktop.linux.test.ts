import { afterAll, beforeAll, expect, it } from "vitest";
import { startPrivateDesktop } from "../../adapters/private-desktop/index.js";
import { type Product, startProduct } from "../support/product.js";

let product: Product;
beforeAll(async () => {
  product = await startProduct();
});
afterAll(() => product.stop());

it("lists its tools with no desktop, and they answer with the cure", async () => {
  const client = await product.connect();
  expect((await client.listTools()).tools.map(({ name }) => name)).toEqual(expect.arrayContaining(["map", "click"]));
  const calls = { map: {}, shot: {}, windows: {}, click: { target: "OK" }, type: { text: "a" }, press: { keys: "a" } };
  for (const [tool, args] of Object.entries(calls)) {
    const { error } = await client.call(tool, args);
    expect(error, tool).toMatchObject({ ok: false, code: "no_desktop", message: expect.stringContaining("DISPLAY") });
  }
  expect(await product.cli(["map"])).toMatchObject({
    code: 1,
    stdout: "",
    stderr: expect.stringContaining("no_desktop"),
  });
});

it("makes way for a client that has a desktop, whose daemon then serves the others too", async () => {
  const desktop = await startPrivateDesktop();
  try {
    const blind = await product.connect();
    const sighted = await product.connect({ env: desktop.env });
    expect((await sighted.call("windows")).data).toMatchObject({ windows: [] });
    expect((await blind.call("windows")).data).toMatchObject({ windows: [] });
  } finally {
    await product.cli(["stop"]);
    await desktop.stop();
  }
});
