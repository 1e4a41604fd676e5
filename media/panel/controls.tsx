import type { ComponentChildren } from 'preact';
import type { FromPanel } from '../../src/formats/panel-messages';
import { goTo, useOpen, usePage } from './page';

interface Props {
  children: ComponentChildren;
  title?: string;
}

/** A request to the editor, which a report leaves out. With no `look` it is quiet, like a link. */
export function Action({
  sends,
  look,
  title,
  children,
}: Props & { sends: FromPanel; look?: 'primary' | 'secondary' }) {
  const { inEditor, send } = usePage();
  if (!inEditor) return null;
  return (
    <button type="button" class={look} title={title} onClick={() => send(sends)}>
      {children}
    </button>
  );
}

/** Words that lead to their place in the suite's files. In a report they are only words. */
export function Source(props: Props & { sends: FromPanel }) {
  const { inEditor, state } = usePage();
  const { hunt, varied } = state.run.header;
  const isInNoFile = props.sends.type === 'reveal' && (hunt || varied);
  return inEditor && !isInNoFile ? <Action {...props} /> : <span>{props.children}</span>;
}

export function RuleLink({ rule }: { rule: string }) {
  return (
    <Source sends={{ type: 'reveal-rule', rule }} title="Go to the rule">
      {rule}
    </Source>
  );
}

export function anchor(event: number): string {
  return `event-${event}`;
}

export function TurnLink({
  event,
  children = 'Show the turn',
}: Partial<Props> & { event: number }) {
  return (
    <button type="button" title="Show the turn" onClick={() => goTo(anchor(event))}>
      {children}
    </button>
  );
}

/** A section that opens on demand. `name` is what it is remembered by. */
export function Fold({
  name,
  summary,
  children,
  ...rest
}: Props & { name: string; summary: ComponentChildren; class?: string }) {
  const [isOpen, setOpen] = useOpen(name);
  return (
    <details
      {...rest}
      open={isOpen}
      onToggle={({ currentTarget: { open } }) => open !== isOpen && setOpen(open)}
    >
      <summary>{summary}</summary>
      {children}
    </details>
  );
}

export interface Section {
  name: string;
  /** What is worth knowing while it is closed. */
  hint?: string | false;
  content: ComponentChildren;
}

/** Sections that take one line between them, and are not worked out until they are opened. */
export function Sections({ of }: { of: readonly (Section | false | undefined)[] }) {
  const { choices, choose } = usePage();
  const { open } = choices;
  const sections = of.filter((section) => !!section);
  if (sections.length === 0) return null;
  return (
    <div class="sections">
      <p class="row">
        {sections.map(({ name, hint }) => (
          <button
            key={name}
            type="button"
            aria-expanded={open[name] ?? false}
            onClick={() => choose({ open: { ...open, [name]: !open[name] } })}
          >
            {name} {hint && <span class="quiet">{hint}</span>}
          </button>
        ))}
      </p>
      {sections
        .filter(({ name }) => open[name])
        .map(({ name, content }) => (
          <section key={name} aria-label={name}>
            {content}
          </section>
        ))}
    </div>
  );
}
