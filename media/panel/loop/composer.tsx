import { useFocus, usePage, useTyped } from '../page';

/** Where the user types, as the customer. */
export function Composer() {
  const { state, send } = usePage();
  const [line = '', setLine] = useTyped('line');
  const field = useFocus();
  const tools = state.run.header.tools
    .filter(({ side }) => side === 'user')
    .map(({ name }) => `/${name}`);
  const say = (text?: string) => {
    state.listening = false;
    // The time that the user took is no wait for a reply.
    state.heardAt.clear();
    setLine(undefined);
    send({ type: 'say', text });
  };
  const submit = (event: Event) => {
    event.preventDefault();
    if (line.trim()) say(line);
  };
  return (
    <form class="row" onSubmit={submit}>
      <input
        ref={field}
        aria-label="Your line as the customer"
        placeholder={`You are the customer${tools.length > 0 ? '. Type / for a tool' : ''}`}
        list="tools"
        value={line}
        onInput={({ currentTarget }) => setLine(currentTarget.value)}
      />
      <datalist id="tools">
        {tools.map((tool) => (
          <option key={tool} value={tool} />
        ))}
      </datalist>
      <button type="submit" class="primary">
        Send
      </button>
      <button
        type="button"
        class="secondary"
        title="End the conversation, and grade it"
        onClick={() => say()}
      >
        End
      </button>
    </form>
  );
}
