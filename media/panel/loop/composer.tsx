import { useEffect, useRef } from 'preact/hooks';
import type { Page } from '../state';

/** Where the user types, as the customer. */
export function Composer({ state, send, choose }: Page) {
  const field = useRef<HTMLInputElement>(null);
  useEffect(() => field.current?.focus(), []);
  const tools = state.run.header.tools
    .filter(({ side }) => side === 'user')
    .map(({ name }) => `/${name}`);
  const say = (text?: string) => {
    choose({ listening: false });
    send({ type: 'say', text });
  };
  const submit = (event: Event) => {
    event.preventDefault();
    if (field.current?.value.trim()) say(field.current.value);
  };
  return (
    <form class="composer" onSubmit={submit}>
      <input
        ref={field}
        aria-label="Your line as the customer"
        placeholder="You are the customer"
        list="tools"
      />
      <datalist id="tools">
        {tools.map((tool) => (
          <option key={tool} value={tool} />
        ))}
      </datalist>
      <button type="submit">Send</button>
      <button type="button" class="secondary" onClick={() => say()}>
        End
      </button>
      {tools.length > 0 && <p class="quiet">Type / to use one of the customer's tools.</p>}
    </form>
  );
}
