import type { Digest } from '../../metrics/summary';

/**
 * Digests as one string, on their way to the panel. VS Code copies a message value by value at each
 * hop, which for ten thousand of them takes far longer than the page does to draw them.
 */
export type Packed = string & { readonly packs: Digest[] };

/** Each value of a field is written once, as episodes share most of theirs. */
export function pack(digests: readonly Digest[]): Packed {
  const fields = [...new Set(digests.flatMap((digest) => Object.keys(digest)))] as (keyof Digest)[];
  const values = new Map<string, number>();
  const rows = digests.map((digest) =>
    fields.map((field) => {
      if (digest[field] === undefined) return -1;
      const text = JSON.stringify(digest[field]);
      if (!values.has(text)) values.set(text, values.size);
      return values.get(text);
    }),
  );
  return `[${JSON.stringify(fields)},[${[...values.keys()]}],${JSON.stringify(rows)}]` as Packed;
}

export function unpack(packed: Packed): Digest[] {
  const [fields, values, rows]: [string[], unknown[], number[][]] = JSON.parse(packed);
  return rows.map((row) => {
    const digest: Record<string, unknown> = {};
    for (const [at, field] of fields.entries()) digest[field] = values[row[at] ?? -1];
    return digest as unknown as Digest;
  });
}
