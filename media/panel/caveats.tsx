import { count } from '../../src/base/text/wording';
import type { RunHeader } from '../../src/events/events';
import { OFFLINE_NOTICE } from '../../src/grading/explain';
import { ownAgentCaveat } from '../../src/grading/own-agent';
import { ownAgentOf } from '../../src/models/endpoints';
import { APPROXIMATE_NOTICE, cutNotice, isApproximate } from '../../src/models/limitations';
import { Action } from './controls';
import { useOpen, usePage } from './page';

/** The words that stand beside every verdict of such a run. */
export function labelsOf({ offline, models, replay, hunt }: RunHeader) {
  return [
    offline && 'offline',
    isApproximate(models) && 'approximate',
    replay && 'replay',
    hunt && 'hunt',
  ];
}

/** What limits the worth of the results: the gravest, and the rest on demand. */
export function Caveats() {
  const { run, digests, caveats = [] } = usePage().state;
  const [isOpen, setOpen] = useOpen('caveats');
  const { offline, models } = run.header;
  const own = ownAgentOf(models);
  const cut = digests.flatMap((digest) => digest.cut ?? []);
  const [first, ...rest] = [
    cut.length > 0 && cutNotice(cut),
    offline && `Offline. ${OFFLINE_NOTICE}`,
    isApproximate(models) && `Approximate. ${APPROXIMATE_NOTICE}`,
    own && ownAgentCaveat(own),
    ...caveats,
  ].filter(Boolean);
  if (!first) return null;
  return (
    <div class="notice quiet">
      <p>
        {first} {offline && <Action sends={{ type: 'select-model' }}>Select model</Action>}{' '}
        {rest.length > 0 && (
          <button type="button" aria-expanded={isOpen} onClick={() => setOpen(!isOpen)}>
            {count(rest.length, 'more note')}
          </button>
        )}
      </p>
      {isOpen && rest.map((caveat) => <p key={caveat}>{caveat}</p>)}
    </div>
  );
}
