import { same } from '../data/diff';
import { type Json, parseJson } from '../data/json';

/** Models put a fence or a few words around their JSON. Two different answers are none. */
export function jsonIn(reply: string): Json | undefined {
  const fenced = [...reply.matchAll(/```(?:json)?(.*?)```/gis)].map(([, text = '']) =>
    parseJson(text),
  );
  const [first, ...others] = fenced.filter((value) => value !== undefined);
  if (first !== undefined) return others.every((other) => same(first, other)) ? first : undefined;
  return [/([[{].*[\]}])/s, /(\{.*\})/s]
    .map((pattern) => parseJson(pattern.exec(reply)?.[1] ?? ''))
    .find((value) => value !== undefined);
}
