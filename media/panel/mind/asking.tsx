import { useEffect } from 'preact/hooks';
import { keyOf, type MindRequest, type MindStep } from '../../../src/formats/panel-messages';
import { Action } from '../controls';
import { usePage } from '../page';

/** How far a request has come. Once its answer is stored, the episode is fetched again. */
export function useStep(request: MindRequest): MindStep | undefined {
  const { state, send } = usePage();
  const step = state.minds?.[keyOf(request)];
  const { episode } = request;
  const isStored = step?.is === 'stored';
  useEffect(() => {
    if (isStored) send({ type: 'open', episode });
  }, [isStored, episode, send]);
  return step;
}

export function Problem({ step, again }: { step: MindStep | undefined; again: MindRequest }) {
  if (step?.is !== 'failed') return null;
  return (
    <p class="quiet">
      {step.problem} <Action sends={again}>Ask again</Action>{' '}
      {step.ofModel && <Action sends={{ type: 'select-model' }}>Select model</Action>}
    </p>
  );
}
