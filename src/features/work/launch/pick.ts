// Asks for the provider and the model, offering the last ones first.
import { select, text } from '@clack/prompts';
import { readLaunches } from './log.ts';
import { PROVIDER_NAMES, PROVIDERS, type ProviderName } from './providers.ts';

const [DEFAULT, OTHER] = [' default', ' other'];

async function answer<Value extends string>(asking: Promise<Value | symbol>): Promise<Value> {
  const value = await asking;
  if (typeof value === 'symbol') throw new Error('Interrupted.');
  return value;
}

export function pickProvider(signal: AbortSignal): Promise<ProviderName> {
  const options = PROVIDER_NAMES.map((value) => ({ value, label: PROVIDERS[value].label }));
  const initialValue = readLaunches()[0]?.provider;
  return answer<ProviderName>(select({ message: 'Provider', options, initialValue, output: process.stderr, signal }));
}

/** Returns undefined for the provider's default. */
export async function pickModel(provider: ProviderName, signal: AbortSignal): Promise<string | undefined> {
  const used = readLaunches().flatMap((launch) => (launch.provider === provider ? (launch.model ?? DEFAULT) : []));
  const values = [
    ...new Set([...[...new Set(used)].slice(0, 5), DEFAULT, ...(PROVIDERS[provider].models ?? []), OTHER]),
  ];
  const labels: Record<string, string> = { [DEFAULT]: "The provider's default", [OTHER]: 'Another…' };
  const common = { output: process.stderr, signal };
  const options = values.map((value) => ({ value, label: labels[value] ?? value }));
  const chosen = await answer<string>(select({ message: 'Model', options, ...common }));
  if (chosen !== OTHER) return chosen === DEFAULT ? undefined : chosen;
  return (await answer<string>(text({ message: "The provider's name for the model", ...common }))).trim() || undefined;
}
