import type { Fix, Severity } from '../base/text/finding';
import type { Location } from '../base/text/location';
import type { LintContext } from './context';
import type { ParsedPrompt } from './reading/reading';

export interface Rule {
  id: string;
  severity: Severity;
  summary: string;
  check(reading: ParsedPrompt, context: LintContext): Report[];
}

/** A finding, before it has its rule's id and severity. */
export interface Report {
  at: Location;
  message: string;
  fix?: Fix | undefined;
}
