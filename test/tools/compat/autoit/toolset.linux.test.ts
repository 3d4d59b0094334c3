import { pathToFileURL } from "node:url";
import { expect, it, onTestFinished } from "vitest";
import { readDialect } from "../../../support/dialect.js";
import { useLinuxStage } from "../../../support/stage.js";
import { describeShared, title, useAutoIt } from "./suite.js";

const stage = useLinuxStage({ log_level: "debug" });
const platform = {
  stage,
  open: (name) => stage.open("gtk3", name),
  app: "gtk3",
  className: "Gtk3.py",
  controls: {
    name: "[CLASS:Edit; NAME:Name]",
    password: "[CLASS:textbox; NAME:Password]",
    notes: "[CLASS:Edit; NAME:Notes]",
    colour: "ComboBox1",
    canvas: "[NAME:Canvas]",
  },
  textCursor: () => "5",
  script: (code) => `"${process.execPath}" -e '${code}'`,
};
const scene = useAutoIt(platform);
const { say, refusal } = scene;

describeShared(platform, scene);

it("says why for what only Windows can do", async () => {
  const args = { title, control: "Count", x: 1, y: 1, command: "SendCommandID", extra: "1", flags: 65 };
  for (const tool of ["controlMove", "controlShow", "controlHide", "controlCommand", "winSetState"]) {
    expect(await refusal(tool, args)).toMatch(/^Error: unsupported: (Only Windows|X11 can't)/);
  }
});

it("stops while the person has the pointer in the corner, and lets go of what it held", async () => {
  await say("winActivate", { title });
  await say("controlFocus", { title, control: platform.controls.name });
  await say("send", { text: "{SHIFTDOWN}a" });
  await stage.xdotool("mousemove", 0, 0);
  onTestFinished(() => stage.xdotool("mousemove", 300, 300));
  expect(await refusal("controlClick", { title, control: "Count" })).toContain("top left corner");
  await stage.xdotool("key", "b");
  await scene.expectState({ count: 0, name: "Ab" });
});

it("has the original's prompts and resources", async () => {
  const { prompts, resources } = readDialect("autoit");
  const client = await scene.connect({ MCP_FILE_ROOTS: JSON.stringify([import.meta.dirname]) });
  const listed = (await client.listPrompts()).prompts;
  expect(listed.map(({ name }) => name)).toEqual(Object.keys(prompts));
  for (const { name, arguments: ours } of listed) {
    const wanted = Object.entries(prompts[name].arguments);
    expect(ours).toMatchObject(wanted.map(([name, { required = false }]) => ({ name, required })));
    const given = Object.fromEntries(wanted.map(([key, each]) => [key, each.enum?.[1] ?? `<${key}>`]));
    const { messages } = await client.getPrompt({ name, arguments: given });
    expect(messages).toMatchObject([{ role: "user" }]);
    for (const each of Object.values(given)) expect(messages[0].content.text).toContain(each);
    await expect(client.getPrompt({ name })).rejects.toMatchObject({ code: -32602 });
  }
  const offered = [
    ...(await client.listResources()).resources,
    ...(await client.listResourceTemplates()).resourceTemplates,
  ];
  expect(Object.fromEntries(offered.map((each) => [each.name, each]))).toMatchObject(resources);
  const uri = pathToFileURL(import.meta.dirname).href;
  expect((await client.readResource({ uri })).contents[0].text).toContain("suite.ts\n");
  await expect(client.readResource({ uri: `${uri}/..` })).rejects.toThrow("outside");
  const { contents } = await scene.client.readResource({ uri: pathToFileURL("LICENSE").href });
  expect(Buffer.from(contents[0].blob, "base64").toString()).toContain("MIT");
  const core = await stage.product.connect({ args: ["--tools", "core"] });
  expect(core.getServerCapabilities().prompts).toBeUndefined();
});
