/**
 * The plainest ways to correct someone. User effort adds those for a value that was taken down
 * wrongly, and alignment those for a route or a choice.
 */
export const PLAIN_CORRECTION =
  /\b(?:I (?:said|meant)\b|(?:that|this|it)(?:['’]s| is| was) (?:wrong|incorrect|not (?:right|correct|my))|you (?:misheard|misunderstood))/;
