import { useRef, useState } from 'preact/hooks';
import { VERDICTS, type Verdict } from '../../../src/events/readings';
import type { Outcome } from '../../../src/metrics/verdict';
import { useFocus, useOpen, usePage, useTyped } from '../page';
import { WORDS } from '../status';

/** The way to give one's own verdict, or to take it back. */
export function Overrule({ outcome }: { outcome: Outcome }) {
  const { id: episode, overruled } = outcome;
  const { send, choose } = usePage();
  const [isOpen, setOpen] = useOpen(`overrule ${episode}`);
  const opener = useRef<HTMLButtonElement>(null);
  // A form that is only still open, as after a reload, leaves the focus where it is.
  const [isAsked, setAsked] = useState(false);
  const close = () => {
    setOpen(false);
    opener.current?.focus();
  };
  const overrule = (given: Given | { undo: true }) => {
    // Left to itself, the page would move on to the next episode that did not pass.
    choose({ selected: episode });
    send({ type: 'overrule', episode, ...given });
    close();
  };
  return (
    <>
      <button
        ref={opener}
        type="button"
        onClick={() => {
          setAsked(true);
          setOpen(!isOpen);
        }}
      >
        {overruled ? 'Change…' : 'Overrule…'}
      </button>
      {overruled && (
        <button type="button" onClick={() => overrule({ undo: true })}>
          Undo
        </button>
      )}
      {isOpen && <Form takesFocus={isAsked} outcome={outcome} submit={overrule} cancel={close} />}
    </>
  );
}

interface Given {
  verdict: Verdict;
  reason: string;
}

interface FormProps {
  outcome: Outcome;
  takesFocus: boolean;
  submit(given: Given): void;
  cancel(): void;
}

function Form({ outcome, takesFocus, submit, cancel }: FormProps) {
  const { id, overruled } = outcome;
  const choices = VERDICTS.filter((one) => one !== (overruled?.from ?? outcome.verdict));
  const [chosen = outcome.verdict, setVerdict] = useTyped(`verdict ${id}`);
  const [reason = overruled?.reason ?? '', setReason] = useTyped(`reason ${id}`);
  const verdict = choices.find((one) => one === chosen) ?? (choices[0] as Verdict);
  const field = useFocus(takesFocus);
  return (
    <form
      class="overrule row"
      onKeyDown={({ key }) => key === 'Escape' && cancel()}
      onSubmit={(event) => {
        event.preventDefault();
        if (!reason.trim()) return;
        submit({ verdict, reason });
        setReason(undefined);
      }}
    >
      <input
        ref={field}
        aria-label="Reason"
        placeholder="Your reason, which reports show"
        required
        value={reason}
        onInput={({ currentTarget }) => setReason(currentTarget.value)}
      />
      <select
        aria-label="Verdict"
        value={verdict}
        onChange={({ currentTarget }) => setVerdict(currentTarget.value)}
      >
        {choices.map((one) => (
          <option key={one} value={one}>
            {WORDS[one]}
          </option>
        ))}
      </select>
      <button type="submit" class="secondary">
        Overrule
      </button>
      <button type="button" onClick={cancel}>
        Cancel
      </button>
    </form>
  );
}
