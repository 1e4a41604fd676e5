import { same } from '../base/data/diff';
import { type Json, parseJson } from '../base/data/json';

/** Models put a fence or a few words around their JSON. Two different answers are none. */
export function jsonIn(reply: string): Json | undefined {
  const fenced = [...reply.matchAll(/```(?:json)?(.*?)```/gis)].map(([, text = '']) =>
    parseJson(text),
  );
  const [first, ...others] = fenced.filter((value) => value !== undefined);
  if (first !== undefined) return others.every((other) => same(first, other)) ? first : undefined;
  const spans = [
    [reply.search(/[[{]/), Math.max(reply.lastIndexOf(']'), reply.lastIndexOf('}'))],
    [reply.indexOf('{'), reply.lastIndexOf('}')],
  ] as const;
  return spans
    .map(([start, end]) => (start < 0 ? undefined : parseJson(reply.slice(start, end + 1))))
    .find((value) => value !== undefined);
}
