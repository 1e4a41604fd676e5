import type { ComponentChildren } from 'preact';
import { useState } from 'preact/hooks';
import { wordDiff } from '../../src/base/words/word-diff';
import type { CriticalField, Message } from '../../src/events/events';
import { fieldsIn } from '../../src/metrics/fields/history';
import type { Page } from './state';

export function Speech({ speaker, children }: { speaker: string; children: ComponentChildren }) {
  return (
    <div class="speech">
      <span class="speaker">{speaker}</span>
      {children}
    </div>
  );
}

/** A message by voice: what was said against what was heard, its critical fields, and its sound. */
export function Spoken({
  message,
  speaker,
  critical,
  ...page
}: Page & { message: Message; speaker: string; critical: readonly CriticalField[] }) {
  const { by, said, heard, audio } = message;
  const stretches = wordDiff(said, heard);
  const fields = by === 'user' ? fieldsIn(said, critical) : [];
  const arrived = fieldsIn(heard, fields);
  return (
    <Speech speaker={speaker}>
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
          <span class="speaker">Heard </span>
          {stretches.map(({ heard, misheard }) =>
            misheard ? <Changed as="ins" text={heard} fields={[]} /> : heard,
          )}
        </p>
      )}
      <p class="fields">
        {fields.map((field) => (
          <span
            key={field.value}
            class={`tag ${arrived.includes(field) ? 'passed' : 'failed'}`}
            title="A critical field"
          >
            {field.name} {arrived.includes(field) ? 'heard right' : 'misheard'}
          </span>
        ))}
      </p>
      {audio && <Sound name={audio} {...page} />}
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

function Sound({ name, state, send }: Page & { name: string }) {
  const [asked, setAsked] = useState(false);
  const url = asked ? state.sounds.get(name) : undefined;
  if (url === null) return <p class="quiet">The recording is no longer in the audio cache.</p>;
  // biome-ignore lint/a11y/useMediaCaption: The words stand just above it.
  if (url) return <audio src={url} controls autoplay />;
  const play = () => {
    setAsked(true);
    if (!state.sounds.has(name)) send({ type: 'audio', name });
  };
  return (
    <button type="button" class="link turn in-editor" onClick={play}>
      ▶ Play
    </button>
  );
}
