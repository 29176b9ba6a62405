// One text completion from the model that the user configured. There is no default model.
import { resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { pathToFileURL } from 'node:url';
import { z } from 'zod';
import { estimateTokens } from '../../core/budget.ts';
import { LoreError, messageOf } from '../../core/errors.ts';
import { ownFolders } from '../config/folders.ts';
import type { ModelSettings } from '../config/sections/forge.ts';
import { type UserSettings, userSettingsFile } from '../config/settings.ts';
import { maskSecrets } from '../secrets/mask.ts';
import { type Answer, CHAT_PROVIDERS, type Prompt } from './chat-providers.ts';
import { addressOf, askService } from './chat-service.ts';

export interface ChatModel {
  /** Such as `ollama/qwen3`. */
  name: string;
  /** The address or module that prompts go to. */
  destination: string;
  /** Waits for its turn under the rate limits. The prompt is sent as it is given, so mask it first. */
  complete(prompt: Prompt, signal: AbortSignal): Promise<Required<Answer>>;
}

const MINUTE_MS = 60_000;

const adapterAnswer = z.union([
  z.string().transform((text) => ({ text, truncated: false })),
  z.object({ text: z.string(), truncated: z.boolean().default(false), tokens: z.number().optional() }),
]);

/** The calls of the last minute, for each project's settings. */
const recentCalls = new WeakMap<ModelSettings, { at: number; tokens: number }[]>();

async function takeTurn(settings: ModelSettings, tokens: number, signal: AbortSignal): Promise<{ tokens: number }> {
  const { requestsPerMinute, tokensPerMinute = Number.POSITIVE_INFINITY } = settings;
  for (;;) {
    const recent = (recentCalls.get(settings) ?? []).filter(({ at }) => at > Date.now() - MINUTE_MS);
    const spent = recent.reduce((sum, call) => sum + call.tokens, 0);
    if (!recent[0] || (recent.length + 1 <= requestsPerMinute && spent + tokens <= tokensPerMinute)) {
      const turn = { at: Date.now(), tokens };
      recentCalls.set(settings, [...recent, turn]);
      return turn;
    }
    await sleep(recent[0].at + MINUTE_MS - Date.now(), undefined, { signal });
  }
}

async function askAdapter(
  file: string,
  model: string | undefined,
  prompt: Prompt,
  signal: AbortSignal,
): Promise<Answer> {
  try {
    const { complete } = await import(pathToFileURL(file).href);
    if (typeof complete !== 'function') throw new Error('it exports no function named complete');
    const answer = adapterAnswer.safeParse(await complete({ ...prompt, model, signal })).data;
    if (!answer) throw new Error('complete returned neither a string nor { text }');
    return answer;
  } catch (error) {
    signal.throwIfAborted();
    throw new LoreError('model-failed', `The adapter ${file} failed: ${maskSecrets(messageOf(error))}. Correct it.`);
  }
}

export function promptTokens({ system, user }: Prompt): number {
  return estimateTokens(system) + estimateTokens(user);
}

/** Takes a project. Throws `bad-config` if the user has chosen no model. */
export function chatModel({ settings: { model }, offline }: { settings: UserSettings; offline: boolean }): ChatModel {
  const provider = model && model.provider !== 'adapter' ? CHAT_PROVIDERS[model.provider] : undefined;
  if (!model || !(provider ? model.name : model.module)) {
    const what = !model ? '"model": { "provider": ..., "name": ... }' : provider ? 'model.name' : 'model.module';
    throw new LoreError(
      'bad-config',
      `No text model is chosen, and there is no default. Set ${what} in ${userSettingsFile()}.`,
    );
  }
  // A relative path never starts from the working folder, which may be someone else's repository.
  const destination = provider ? addressOf(provider, model) : resolve(ownFolders().config, model.module ?? '');
  return {
    name: [model.provider, model.name].filter(Boolean).join('/'),
    destination,
    async complete(prompt, signal) {
      if (offline) throw new LoreError('refused', 'No model is called in offline mode. Turn it off to allow that.');
      const turn = await takeTurn(model, promptTokens(prompt) + prompt.maxOutputTokens, signal);
      const answer = await (provider
        ? askService(provider, model, prompt, signal)
        : askAdapter(destination, model.name, prompt, signal));
      turn.tokens = answer.tokens || promptTokens(prompt) + estimateTokens(answer.text);
      return { ...answer, tokens: turn.tokens };
    },
  };
}
