import { count, excerpt } from '../../../src/base/text/wording';
import type { Group } from '../../../src/metrics/triage';
import { Fold } from '../controls';
import { PromptLine } from '../loop/causes';
import { usePage } from '../page';
import { Mark } from '../status';
import type { Figures } from './figures';

/** So many groups stand open. */
const MAX_OPEN = 20;

export function Triage({ groups, open }: { groups: readonly Group[] } & Pick<Figures, 'open'>) {
  const { choose } = usePage();
  const item = ({ verdict, title, count, prompt, examples, episodes }: Group) => {
    const show = (selected?: string) => {
      open({ title, episodes });
      choose({ selected });
    };
    return (
      <li key={`${verdict} ${title} ${prompt?.quote}`}>
        <Mark status={verdict} />
        <strong class="count">{count}</strong>
        <div>
          <button type="button" class="title" onClick={() => show()}>
            {title}
          </button>
          {prompt && <PromptLine {...prompt} />}
          {prompt?.guessed && <p class="quiet">That sentence is a guess from the prompt's text.</p>}
          <ul aria-label="Examples">
            {examples.map(({ episode, detail }) => (
              <li key={episode} class="example quiet">
                <button type="button" onClick={() => show(episode)}>
                  {excerpt(episode, 24)}
                </button>{' '}
                {excerpt(detail, 300)}
              </li>
            ))}
          </ul>
        </div>
      </li>
    );
  };
  const section = (verdict: Group['verdict'], heading: string) => {
    const own = groups.filter((group) => group.verdict === verdict);
    const [first, rest] = [own.slice(0, MAX_OPEN), own.slice(MAX_OPEN)];
    return (
      own.length > 0 && (
        <section aria-label={heading}>
          <h2>{heading}</h2>
          <ul class="triage marked">{first.map(item)}</ul>
          {rest.length > 0 && (
            <Fold name={`triage ${verdict}`} summary={count(rest.length, 'smaller group')}>
              <ul class="triage marked">{rest.map(item)}</ul>
            </Fold>
          )}
        </section>
      )
    );
  };
  return (
    <>
      {section('failed', 'What went wrong')}
      {section('ungraded', 'What could not be graded')}
    </>
  );
}
