/** Remembers an answer for the length of a turn. */
import type { Turn } from "./lane.js";

type Asker<K, V> = (turn: Turn, key: K) => Promise<V>;

/** Gives a function that calls `ask` once in a turn for each key. */
export function oncePerTurn<K, V>(ask: Asker<K, V>): Asker<K, V> {
  const turns = new WeakMap<Turn, Map<K, Promise<V>>>();
  return (turn, key) => {
    const answers = turns.get(turn) ?? new Map<K, Promise<V>>();
    const answer = answers.get(key) ?? ask(turn, key);
    turns.set(turn, answers.set(key, answer));
    return answer;
  };
}
