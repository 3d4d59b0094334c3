/** The flag that says whose earlier commands a command goes on from. */
import { InvalidArgumentError, Option } from "commander";

export const DEFAULT_AGENT = "default";
const NAME_CHARS = 100;

function agentName(text: string): string {
  if (text.length > NAME_CHARS) throw new InvalidArgumentError(`Give a name of at most ${NAME_CHARS} characters.`);
  return text || DEFAULT_AGENT;
}

export function agentOption(): Option {
  const help = "Commands with one name share a working window, and what they were told.";
  return new Option("--agent <name>", help).env("DESKWATCH_AGENT").argParser(agentName);
}
