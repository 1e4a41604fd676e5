import { useEffect, useRef, useState } from 'preact/hooks';
import { VERDICTS, type Verdict } from '../../src/events/readings';
import type { Outcome } from '../../src/metrics/verdict';
import { WORDS } from './badge';
import type { Page } from './state';

/** The user's own verdict if they have given one, and in the editor the way to give or undo it. */
export function Overrule({ outcome, send, choose }: Page & { outcome: Outcome }) {
  const { id: episode, verdict, overruled } = outcome;
  const [isOpen, setOpen] = useState(false);
  const opener = useRef<HTMLButtonElement>(null);
  const close = () => {
    setOpen(false);
    opener.current?.focus();
  };
  // Left to itself, the page would move on to the next episode that did not pass.
  const stay = () => choose({ selected: episode });
  return (
    <section class={`overrule ${overruled ? 'done' : 'in-editor'}`} aria-label="Your verdict">
      {overruled && (
        <p>
          <strong>Overruled from {overruled.from}:</strong> {overruled.reason}{' '}
          <time class="quiet" dateTime={overruled.at}>
            {new Date(overruled.at).toLocaleDateString(undefined, { dateStyle: 'medium' })}
          </time>
        </p>
      )}
      <p class="actions in-editor">
        <button
          ref={opener}
          type="button"
          class="link turn"
          aria-expanded={isOpen}
          onClick={() => setOpen(!isOpen)}
        >
          {overruled ? 'Change…' : 'Overrule…'}
        </button>
        {overruled && (
          <button
            type="button"
            class="link turn"
            onClick={() => {
              stay();
              send({ type: 'overrule', episode, undo: true });
              close();
            }}
          >
            Undo
          </button>
        )}
      </p>
      {isOpen && (
        <Form
          choices={VERDICTS.filter((one) => one !== (overruled?.from ?? verdict))}
          given={overruled && { verdict, reason: overruled.reason }}
          cancel={close}
          submit={(given) => {
            stay();
            send({ type: 'overrule', episode, ...given });
            close();
          }}
        />
      )}
    </section>
  );
}

interface Given {
  verdict: Verdict;
  reason: string;
}

interface FormProps {
  choices: readonly Verdict[];
  given: Given | undefined;
  submit(given: Given): void;
  cancel(): void;
}

function Form({ choices, given, submit, cancel }: FormProps) {
  const [verdict, setVerdict] = useState(given?.verdict ?? (choices[0] as Verdict));
  const [reason, setReason] = useState(given?.reason ?? '');
  const field = useRef<HTMLInputElement>(null);
  useEffect(() => field.current?.focus(), []);
  return (
    <form
      class="composer"
      onKeyDown={({ key }) => key === 'Escape' && cancel()}
      onSubmit={(event) => {
        event.preventDefault();
        submit({ verdict, reason });
      }}
    >
      <input
        ref={field}
        aria-label="Reason"
        placeholder="Your reason, which reports show"
        value={reason}
        onInput={({ currentTarget }) => setReason(currentTarget.value)}
      />
      <select
        aria-label="Verdict"
        value={verdict}
        onChange={({ currentTarget }) => setVerdict(currentTarget.value as Verdict)}
      >
        {choices.map((one) => (
          <option key={one} value={one}>
            {WORDS[one]}
          </option>
        ))}
      </select>
      <button type="submit" disabled={!reason.trim()}>
        Overrule
      </button>
      <button type="button" class="secondary" onClick={cancel}>
        Cancel
      </button>
    </form>
  );
}
