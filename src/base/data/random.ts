/** Gives the next number in [0, 1). */
export type Random = () => number;

/** The same parts give the same numbers on every machine. It is sfc32, seeded by a string hash. */
export function randomFrom(...parts: readonly (string | number)[]): Random {
  const text = JSON.stringify(parts);
  let [a, b, c, count] = [0x9e3779b9, 0x243f6a88, 0xb7e15162, 1];
  const next = () => {
    const sum = (a + b + count++) | 0;
    [a, b, c] = [b ^ (b >>> 9), (c + (c << 3)) | 0, (((c << 21) | (c >>> 11)) + sum) | 0];
    return (sum >>> 0) / 2 ** 32;
  };
  for (let at = 0; at < text.length; at++) {
    a = Math.imul(a ^ text.charCodeAt(at), 0x85ebca6b);
    next();
  }
  for (let round = 0; round < 12; round++) next();
  return next;
}

export function pick<Item>(random: Random, items: readonly Item[]): Item | undefined {
  return items[Math.floor(random() * items.length)];
}
