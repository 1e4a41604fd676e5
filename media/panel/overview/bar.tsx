import { showValue } from '../../../src/metrics/catalogue';

interface Props {
  label: string;
  value: number | null;
  /** Where a line is drawn across it, from 0 to 1. */
  line?: number;
  /** It is short of what it should be. */
  short?: boolean;
  onClick(): void;
}

export function Bar({ label, value, line, short, onClick }: Props) {
  return (
    <button
      type="button"
      class={`bar ${short ? 'short' : ''}`}
      disabled={value === null}
      onClick={onClick}
    >
      <span>{label}</span>
      <span class="track">
        <span class="fill" style={{ width: `${100 * (value ?? 0)}%` }} />
        {line !== undefined && <span class="line" style={{ left: `${100 * line}%` }} />}
      </span>
      <strong>{showValue(value)}</strong>
    </button>
  );
}
