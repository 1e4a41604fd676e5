import { createContext } from 'preact';
import { useContext, useLayoutEffect, useRef } from 'preact/hooks';
import type { FromPanel } from '../../src/formats/panel-messages';
import type { Choices } from './choices';
import type { Row } from './rows';
import type { State } from './state';

/** What every part of the page can read and do. */
export interface Page {
  state: State;
  choices: Choices;
  rows: readonly Row[];
  shown?: Row;
  /** False in the HTML report, where there is no editor to ask. */
  inEditor: boolean;
  send(message: FromPanel): void;
  choose(choices: Partial<Choices>): void;
}

export const PageContext = createContext<Page | undefined>(undefined);

export function usePage(): Page {
  return useContext(PageContext) as Page;
}

export function useOpen(name: string): [boolean, (open: boolean) => void] {
  const { choices, choose } = usePage();
  return [
    choices.open[name] ?? false,
    (open) => choose({ open: { ...choices.open, [name]: open } }),
  ];
}

export function useTyped(name: string): [string | undefined, (text?: string) => void] {
  const { choices, choose } = usePage();
  return [choices.typed[name], (text) => choose({ typed: { ...choices.typed, [name]: text } })];
}

/** For an element that is pinned to an edge: whatever is jumped to or focused stops short of it. */
export function usePinned<Pinned extends HTMLElement>(edge: 'top' | 'bottom') {
  const pinned = useRef<Pinned>(null);
  useLayoutEffect(() => {
    const { style } = document.documentElement;
    const element = pinned.current as Pinned;
    const observer = new ResizeObserver(() =>
      style.setProperty(`scroll-padding-${edge}`, `${element.offsetHeight + 8}px`),
    );
    observer.observe(element);
    return () => {
      observer.disconnect();
      style.removeProperty(`scroll-padding-${edge}`);
    };
  }, [edge]);
  return pinned;
}

export function goTo(id: string): void {
  const element = document.getElementById(id);
  // The middle of something tall would leave its start out of sight.
  const isTall = element && element.offsetHeight > window.innerHeight / 2;
  element?.scrollIntoView({ block: isTall ? 'start' : 'center' });
  element?.focus({ preventScroll: true });
}

/** For a field that takes the focus when it appears. */
export function useFocus(takesFocus = true) {
  const field = useRef<HTMLInputElement>(null);
  useLayoutEffect(() => {
    if (takesFocus) field.current?.focus();
  }, [takesFocus]);
  return field;
}
