export type Decoded = { text: string } | { problem: string; line: number };

/** Reads UTF-8 or UTF-16, with or without a byte-order mark. */
export function decode(bytes: Uint8Array): Decoded {
  const encoding = encodingOf(bytes);
  try {
    return { text: normalise(new TextDecoder(encoding, { fatal: true }).decode(bytes)) };
  } catch {
    const [readable = ''] = normalise(new TextDecoder(encoding).decode(bytes)).split('\uFFFD');
    return {
      problem: `This line is not valid ${encoding.toUpperCase()}. Save the file as UTF-8.`,
      line: readable.split('\n').length,
    };
  }
}

/** Lines and columns are the same before and after, so locations hold for the file as saved. */
export function normalise(text: string): string {
  return text.replace(/^\uFEFF/, '').replace(/\r\n?/g, '\n');
}

function encodingOf([first, second]: Uint8Array): string {
  if ((first === 0xff && second === 0xfe) || (first && second === 0)) return 'utf-16le';
  if ((first === 0xfe && second === 0xff) || (first === 0 && second)) return 'utf-16be';
  return 'utf-8';
}
