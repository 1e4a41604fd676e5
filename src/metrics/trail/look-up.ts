import type { Use } from '../../events/events';
import { inWords } from '../../text/wording';
import { actionOf } from '../safety/actions';

const READS = /^(?:get|find|list|search|look|lookup|read|check|fetch|show|view|verify)\b/;

/** A use does not record its tool's effect, so this goes by the name: one with no verb of change only reads. */
export function isLookUp({ tool }: Use): boolean {
  return actionOf(tool).kind === undefined || READS.test(inWords(tool));
}
