import type { ProposedTool } from '../tools';
import { sampleResult } from '../sample-results';
import { fileOf, remarked, yamlLines } from './yaml-text';

export function domainFile(imported: string, tools: readonly ProposedTool[], today: Date): string {
  return fileOf([
    '# Your tool definitions, with what they do not say. Each line marked REVIEW is a guess.',
    '#   effect      read, write, irreversible (needs consent) or transfer (hands over)',
    '#   identifies  a successful call establishes who the customer is',
    '#   public      may be called before that',
    '#   returns     is made up. Paste in a real result; ${{ args.x }} is an argument of the call',
    ...yamlLines({ import: imported }),
    '',
    'tools:',
    ...tools.flatMap((tool) => {
      const { name, effect, reason, unsure, access } = tool;
      const doubt = unsure ? 'unsure, so on the safe side: ' : '';
      return [
        ...yamlLines({ [name]: null }, 2).map((line) => line.replace(/ null$/, '')),
        remarked({ effect }, `REVIEW: ${doubt}${reason}.`, 4),
        ...(access ? [remarked({ [access.key]: true }, `REVIEW: ${access.reason}.`, 4)] : []),
        ...yamlLines({ returns: sampleResult(tool, tools, today) }, 4),
        '',
      ];
    }),
  ]);
}
