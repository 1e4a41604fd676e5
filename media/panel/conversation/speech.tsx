import type { ComponentChildren } from 'preact';
import { useState } from 'preact/hooks';
import { wordDiff } from '../../../src/base/words/word-diff';
import type { CriticalField, Message } from '../../../src/events/events';
import { fieldsIn } from '../../../src/metrics/fields/history';
import { usePage } from '../page';

interface Props {
  speaker: string;
  /** The message's number, by which a search and the command line name it. */
  number?: number;
}

export function Speaker({ speaker, number }: Props) {
  return (
    <p class="who">
      <span class="speaker">{speaker}</span>{' '}
      {number !== undefined && <span class="quiet">#{number}</span>}
    </p>
  );
}

export function Speech({ children, ...who }: Props & { children: ComponentChildren }) {
  return (
    <div class="speech">
      <Speaker {...who} />
      {children}
    </div>
  );
}

/** A message by voice: what was said against what was heard, its critical fields, and its sound. */
export function Spoken({
  message,
  critical,
  ...who
}: Props & { message: Message; critical: readonly CriticalField[] }) {
  const { by, said, heard, audio } = message;
  const stretches = wordDiff(said, heard);
  const fields = by === 'user' ? fieldsIn(said, critical) : [];
  const arrived = fieldsIn(heard, fields);
  return (
    <Speech {...who}>
      <p>
        {stretches.map(({ said, misheard }) =>
          misheard ? (
            <Changed as="del" text={said} fields={fields} />
          ) : (
            <Words text={said} fields={fields} />
          ),
        )}
      </p>
      {heard !== said && (
        <p class="heard">
          <span class="quiet">Heard: </span>
          {stretches.map(({ heard, misheard }) =>
            misheard ? <Changed as="ins" text={heard} fields={[]} /> : heard,
          )}
        </p>
      )}
      <p class="fields row">
        {fields.map((field) => (
          <span
            key={field.value}
            class={arrived.includes(field) ? 'quiet' : 'failed'}
            title="A critical field"
          >
            {field.name} {arrived.includes(field) ? 'heard right' : 'misheard'}
          </span>
        ))}
      </p>
      {audio && <Sound name={audio} />}
    </Speech>
  );
}

function Changed({
  as: Tag,
  text,
  fields,
}: {
  as: 'del' | 'ins';
  text: string;
  fields: readonly CriticalField[];
}) {
  const words = text.trimEnd();
  return (
    <>
      {words && (
        <Tag>
          <Words text={words} fields={fields} />
        </Tag>
      )}
      {text.slice(words.length)}
    </>
  );
}

function Words({ text, fields }: { text: string; fields: readonly CriticalField[] }) {
  const field = fields.find(({ value }) => text.includes(value));
  if (!field) return <>{text}</>;
  const at = text.indexOf(field.value);
  return (
    <>
      <Words text={text.slice(0, at)} fields={fields} />
      <span class="critical" title={field.name}>
        {field.value}
      </span>
      <Words text={text.slice(at + field.value.length)} fields={fields} />
    </>
  );
}

function Sound({ name }: { name: string }) {
  const { state, inEditor, send } = usePage();
  const [asked, setAsked] = useState(false);
  if (!inEditor) return null;
  const url = asked ? state.sounds.get(name) : undefined;
  if (url === null) return <p class="quiet">The recording is no longer in the audio cache.</p>;
  // biome-ignore lint/a11y/useMediaCaption: The words stand just above it.
  if (url) return <audio src={url} controls autoplay />;
  const play = () => {
    setAsked(true);
    if (!state.sounds.has(name)) send({ type: 'audio', name });
  };
  return (
    <button type="button" onClick={play}>
      ▶ Play
    </button>
  );
}
