/**
 * How long a host waits for `deskwatch serve` while the daemon runs.
 *
 * The clock runs from the spawn to the end of the MCP handshake, against a `node` that prints one character: the
 * medians of 21 pairs. Both run without NODE_EXTRA_CA_CERTS, which would add the same time to each and flatter the
 * ratio.
 */
import { spawn } from "node:child_process";
import { once } from "node:events";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { type Group, median, repeat, timed, within } from "./rig/rows.js";
import { withDesktop, withOurs } from "./rig/scene.js";

const group: Group = ({ quick }) =>
  withDesktop((desktop) =>
    withOurs(desktop, async ({ product }) => {
      const server = product.server();
      const pairs = await repeat(quick ? 7 : 21, async () => {
        const bare = await timed(() =>
          once(spawn(process.execPath, ["-e", "process.stdout.write('.')"], { env: server.env }).stdout, "data"),
        );
        const client = new Client({ name: "bench", version: "0" });
        const ours = await timed(() => client.connect(new StdioClientTransport(server)));
        await client.close();
        return { ours, bare };
      });
      return [
        {
          name: "`serve` to first answer against a bare `node`",
          unit: "ms",
          ours: median(pairs.map(({ ours }) => ours)),
          baseline: median(pairs.map(({ bare }) => bare)),
          goal: within(2),
        },
      ];
    }),
  );

export default group;
