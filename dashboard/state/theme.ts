// The chosen theme. It applies from the start, so the sign-in page has it too.
import { createStore } from './store.ts';

const KEY = 'codelore-theme';
const THEMES = ['system', 'light', 'dark'];

export const theme = createStore(localStorage.getItem(KEY) ?? 'system');
document.documentElement.dataset.theme = theme.get();

export function chooseNextTheme(): void {
  const next = THEMES[THEMES.indexOf(theme.get()) + 1] ?? 'system';
  document.documentElement.dataset.theme = next;
  localStorage.setItem(KEY, next);
  theme.set(next);
}
