import type { Location } from './location';

export type Severity = 'error' | 'warning' | 'info';

/** Something wrong with a file, at the place where it can be put right. */
export interface Finding extends Location {
  rule: string;
  severity: Severity;
  message: string;
  fix?: Fix;
}

/** Replaces the text at `location`. */
export interface Fix {
  title: string;
  location: Location;
  text: string;
}

export function error(at: Location, rule: string, message: string, fix?: Fix): Finding {
  return { ...at, rule, severity: 'error', message, ...(fix && { fix }) };
}

export function warning(at: Location, rule: string, message: string, fix?: Fix): Finding {
  return { ...error(at, rule, message, fix), severity: 'warning' };
}

export function isError(finding: Finding): boolean {
  return finding.severity === 'error';
}
