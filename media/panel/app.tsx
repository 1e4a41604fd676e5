import type { ComponentChildren } from 'preact';
import { OFFLINE_NOTICE } from '../../src/grading/explain';
import { ownAgentCaveat } from '../../src/grading/own-agent';
import { ownAgentOf } from '../../src/models/endpoints';
import { APPROXIMATE_NOTICE, cutNotice, isApproximate } from '../../src/models/limitations';
import { Episodes } from './episodes';
import { ComparisonView } from './loop/comparison';
import { Overview } from './overview/overview';
import { RunHeading } from './run-heading';
import type { Page } from './state';

export function App(page: Page) {
  const { state, send } = page;
  if (state.comparison) return <ComparisonView comparison={state.comparison} send={send} />;
  const { header } = state.run;
  const own = ownAgentOf(header.models);
  const cut = state.digests.flatMap((digest) => digest.cut ?? []);
  const several = header.episodes > 1 || header.sweep !== undefined;
  return (
    <>
      {several && <RunHeading {...page} />}
      {header.offline && (
        <aside class="notice">
          <p>
            <strong>Offline.</strong> {OFFLINE_NOTICE}
          </p>
          <button type="button" class="in-editor" onClick={() => send({ type: 'select-model' })}>
            Select model
          </button>
        </aside>
      )}
      {isApproximate(header.models) && (
        <Notice>
          <strong>Approximate.</strong> {APPROXIMATE_NOTICE}
        </Notice>
      )}
      {cut.length > 0 && <Notice>{cutNotice(cut)}</Notice>}
      {own && <Notice>{ownAgentCaveat(own)}</Notice>}
      {state.caveats?.map((caveat) => (
        <Notice key={caveat}>{caveat}</Notice>
      ))}
      {several && state.tab === 'overview' ? (
        <Overview {...page} />
      ) : (
        <Episodes key={header.id} {...page} />
      )}
    </>
  );
}

function Notice({ children }: { children: ComponentChildren }) {
  return (
    <aside class="notice">
      <p>{children}</p>
    </aside>
  );
}
