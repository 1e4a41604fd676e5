/** One pattern, blind to case, from alternatives that can each stand on a line and be read. */
export function anyOf(...alternatives: RegExp[]): RegExp {
  return new RegExp(alternatives.map(({ source }) => source).join('|'), 'i');
}
