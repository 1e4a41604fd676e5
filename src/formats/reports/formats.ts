/** Each format of a report, with the ending of its files. */
export const FORMATS = {
  html: 'html',
  markdown: 'md',
  junit: 'xml',
  csv: 'csv',
  sarif: 'sarif',
  baseline: 'baseline.json',
} as const;

export type Format = keyof typeof FORMATS;
