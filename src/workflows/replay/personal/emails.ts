import { type Text, wordsIn } from './texts';

export const EMAIL =
  /(?:(?<=\\[nrt])|(?<![\p{L}\p{N}\\]))[\p{L}\p{N}](?:[\p{L}\p{N}._+-]|(?<=\p{L})'(?=\p{L})){0,63}(?:@|%40)(?:[\p{L}\p{N}-]{1,63}\.){1,8}[a-zA-Z]{2,24}/gu;

const plainly = (email: string) => email.toLowerCase().replace('%40', '@');

/** An address keeps the stand-ins of the names in it, and nothing else. Those in `held` stay. */
export function emailStandIns(
  texts: readonly Text[],
  held: string,
  names: ReadonlyMap<string, string>,
) {
  const found = new Set(texts.flatMap(({ text }) => text.match(EMAIL) ?? []).map(plainly));
  const kept = new Set(held.match(EMAIL)?.map(plainly));
  // A rule or a schema may ask for a domain, which the suite then has by itself.
  const bareDomains = held
    .replace(EMAIL, '')
    .replaceAll('\\', '')
    .match(/@[\w-]+(?:\.[\w-]+)+/g);
  const named = new Set(bareDomains?.map(plainly));
  const standIns = new Map<string, string>();
  const taken = new Set(found);
  for (const email of found) {
    if (kept.has(email)) continue;
    const words = wordsIn(email.replace(/@.*/, '')).flatMap((word) => names.get(word) ?? []);
    const local = words.join('.').toLowerCase() || 'person';
    const own = email.replace(/.*@/, '@');
    const domain = named.has(own) ? own : '@example.com';
    let standIn = local + domain;
    for (let n = 2; taken.has(standIn); n++) standIn = `${local}${n}${domain}`;
    taken.add(standIn);
    standIns.set(email, standIn);
  }
  const replace = (email: string) => standIns.get(plainly(email)) ?? email;
  return {
    standIns: [...standIns.values()],
    kept: [...found].filter((one) => kept.has(one)),
    replace,
  };
}
