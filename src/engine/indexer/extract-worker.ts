// A worker thread that extracts facts.
import { serveTasks } from '../../platform/process/pool.ts';
import type { FactsRow } from '../../platform/store/facts-store.ts';
import { type Extraction, extract } from './extract.ts';

serveTasks(async (files: Extraction[]) => {
  const rows: FactsRow[] = [];
  for (const file of files) rows.push(await extract(file));
  return rows;
});
