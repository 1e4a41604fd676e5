/** Each member of a group can be heard as any other. */
function alike(groups: string): ReadonlyMap<string, readonly string[]> {
  const others = new Map<string, string[]>();
  for (const group of groups.split(/,\s*/)) {
    const members = group.split(' ');
    for (const member of members)
      others.set(member, [...(others.get(member) ?? []), ...members.filter((m) => m !== member)]);
  }
  return others;
}

export const CHARACTERS = alike(
  'b d p v, c z, d t e, g j, a k j, a h, m n, f s x, i y r, q u w, l o, 5 9, 1 9, 2 3, 3 8, 6 8, 4 0, 6 7',
);

export const WORDS = alike(
  `to two, for four, ate eight, won one, right write, new knew, by buy, here hear, week weak,
  wait weight, would wood, order older, card cart, can can't, cancel council, mail male, bill build,
  plan plane, phone foam, data date, line lime, item items, charge change, want won't, sent send,
  back bag, size sides, blue blew, red read, please police, zip sip, code cold, the a, and in,
  is as, it at, my by, that than, this these, have had, return returned, address dress, name main,
  refund refunds, fifteen fifty, thirteen thirty, fourteen forty, sixteen sixty`,
);

export const SHORT_WORDS: ReadonlySet<string> = new Set(
  'a an the to of in on at it is and for my so do be or me'.split(' '),
);

/** Other ways to write the sounds of a name. */
export const RESPELLINGS: readonly (readonly [RegExp, string])[] = [
  [/([b-df-hj-np-tv-z])\1/, '$1'],
  [/(?<=[aeiou])([lnrst])(?=[aeiou])/, '$1$1'],
  [/ph/, 'f'],
  [/c(?=[aour])/, 'k'],
  [/(?<!c)k/, 'c'],
  [/z/, 's'],
  [/(?<=.)y/, 'i'],
  [/(?<=.)i/, 'e'],
  [/(?<=.)e(?=.)/, 'a'],
  [/(?<=.)a/, 'e'],
  [/(?<=.)o/, 'a'],
  [/(?<=.)u/, 'o'],
  [/m/, 'n'],
  [/v/, 'b'],
  [/t(?!h)/, 'd'],
];
