// The user's place in each entry of the browser's history: what was scrolled, focused and expanded. Panes scroll on
// their own and fill only after a request, so the browser cannot restore it by itself.
import { createStore } from './store.ts';

interface Place {
  scrolls?: Record<string, [left: number, top: number]>;
  /** The position of the focused element among those of the same description. */
  focus?: [description: string, position: number];
  numbers?: Record<string, number>;
}

const PANES = ['main', '.source', '.canvas', 'aside'];
const FOCUSABLE = 'a, button, input, select, textarea, [tabindex]';
const KEY = 'codelore-places';
const KEPT = 100;

const places = new Map<string, Place>(JSON.parse(sessionStorage.getItem(KEY) ?? '[]'));

function currentVisit(): { id: string; place: Place } {
  if (typeof history.state !== 'string') history.replaceState(String(Math.random()), '');
  return { id: history.state, place: places.get(history.state) ?? {} };
}

export const visit = createStore(currentVisit());
let focused: Element | undefined;
let restoring: AbortController | undefined;

const describe = (element: Element): string =>
  element.getAttribute('href') ?? element.getAttribute('aria-label') ?? element.textContent.slice(0, 100);
const described = (description: string): HTMLElement[] =>
  [...document.querySelectorAll<HTMLElement>(`main :is(${FOCUSABLE})`)].filter((one) => describe(one) === description);

function placeOnScreen(): Place {
  const scrolls: Place['scrolls'] = {};
  for (const selector of PANES) {
    const pane = document.querySelector(selector);
    if (pane) scrolls[selector] = [pane.scrollLeft, pane.scrollTop];
  }
  const description = focused?.isConnected && describe(focused);
  return {
    scrolls,
    focus: description ? [description, described(description).indexOf(focused as HTMLElement)] : undefined,
  };
}

function savePlace(): void {
  const { id, place } = visit.get();
  // If the user leaves a page before its place is restored, the saved place is not overwritten.
  const isRestoring = restoring && !restoring.signal.aborted;
  places.delete(id);
  places.set(id, isRestoring ? place : { ...place, ...placeOnScreen() });
  sessionStorage.setItem(KEY, JSON.stringify([...places].slice(-KEPT)));
}

/** Call it when the address has changed and the old page is still on the screen. */
export function beginVisit(): void {
  savePlace();
  restoring?.abort();
  focused = undefined;
  visit.set(currentVisit());
}

/** Restores the place again as each part of the page loads, until all have loaded or the user scrolls, types or clicks. */
export function restorePlace(main: HTMLElement): void {
  const { scrolls, focus } = visit.get().place;
  if (!scrolls) return void main.scrollTo(0, 0);
  const stop = new AbortController();
  const restore = (): void => {
    if (focus) described(focus[0])[focus[1]]?.focus({ preventScroll: true });
    for (const [selector, [left, top]] of Object.entries(scrolls))
      document.querySelector(selector)?.scrollTo(left, top);
    if (!main.querySelector('.loading')) stop.abort();
  };
  const observer = new MutationObserver(restore);
  observer.observe(main, { childList: true, subtree: true });
  stop.signal.addEventListener('abort', () => observer.disconnect());
  for (const type of ['wheel', 'keydown', 'pointerdown'])
    addEventListener(type, () => stop.abort(), { signal: stop.signal });
  restoring = stop;
  restore();
}

/** Number state that is saved with the history entry, such as how many rows are shown. */
export function useKeptNumber(name: string, first: number): [number, (value: number) => void] {
  const keep = (value: number): void => {
    const { id, place } = visit.get();
    visit.set({ id, place: { ...place, numbers: { ...place.numbers, [name]: value } } });
  };
  return [visit.use().place.numbers?.[name] ?? first, keep];
}

// Safari does not focus a link that is clicked.
for (const type of ['focusin', 'click'])
  addEventListener(type, ({ target }) => {
    const element = target instanceof Element && target.closest(`main :is(${FOCUSABLE})`);
    if (element) focused = element;
  });
addEventListener('pagehide', savePlace);
