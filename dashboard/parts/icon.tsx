// Line icons, drawn on a 16 by 16 grid.
import type { JSX } from 'preact';

const PATHS = {
  overview: 'M2.5 2.5h4v6h-4zM9.5 2.5h4v3h-4zM9.5 8.5h4v5h-4zM2.5 11.5h4v2h-4z',
  search: 'M7 2.5a4.5 4.5 0 100 9 4.5 4.5 0 000-9zM10.5 10.5L14 14',
  files: 'M3.5 1.5h6l3 3v10h-9zM9.5 1.5v3h3',
  folder: 'M1.5 3.5h5l1.5 2h6.5v7.5h-13z',
  map: 'M6 1.5h4v4H6zM1.5 10.5h4v4h-4zM10.5 10.5h4v4h-4zM8 5.5V8M3.5 10.5V8h9v2.5',
  app: 'M1.5 2.5h13v11h-13zM1.5 5.5h13M4 8.5h4M4 11h7',
  memories: 'M3.5 2h9v12.5L8 11l-4.5 3.5z',
  changes: 'M8 2v7M4.5 5.5h7M4.5 13h7',
  activity: 'M1 8.5h3l2-6 4 11 2-5h3',
  theme: 'M8 2a6 6 0 100 12A6 6 0 008 2zM8 2v12M8 6l3-3M8 10l5-5M8 14l6-6',
  leave: 'M6.5 2.5h-4v11h4M6.5 8H14M11 5l3 3-3 3',
};

export function Icon({ name }: { name: keyof typeof PATHS }): JSX.Element {
  return (
    <svg class="icon" viewBox="0 0 16 16" aria-hidden="true">
      <path d={PATHS[name]} />
    </svg>
  );
}
