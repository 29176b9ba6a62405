// Prompts: one for each Markdown file in `prompts/`. They are written like skills, with `$ARGUMENTS` for the user's words.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import {
  type PromptArgument,
  ProtocolError,
  ProtocolErrorCode,
  type Server,
  type ServerContext,
} from '@modelcontextprotocol/server';
import { z } from 'zod';
import { decodeText } from '../../core/text.ts';
import { assetPath } from '../../platform/config/assets.ts';

const frontMatter = z.object({ description: z.string(), 'argument-hint': z.string().optional() });

async function loadPrompts(): Promise<{ name: string; description: string; hint?: string; body: string }[]> {
  const { parse } = await import('yaml');
  const folder = assetPath('prompts');
  const files = readdirSync(folder).filter((file) => file.endsWith('.md'));
  return files.sort().map((file) => {
    const [, head = '', body = ''] =
      /^---\n(.*?)\n---\n(.*)$/s.exec(decodeText(readFileSync(join(folder, file)))) ?? [];
    const { description, 'argument-hint': hint } = frontMatter.parse(parse(head));
    return { name: file.slice(0, -3), description, hint, body: body.trim() };
  });
}

/** Claude Code assigns one word to each argument and drops the rest, so it is offered this many extra arguments. */
const FURTHER_WORDS = Array.from({ length: 199 }, (_, index) => String(index + 2));

/** A hint in brackets is for an argument that may be left out. */
function argumentsFor(hint: string, client = ''): PromptArgument[] {
  const request = { name: 'request', description: hint, required: !hint.startsWith('[') };
  if (client === 'claude-code') return [request, ...FURTHER_WORDS.map((name) => ({ name }))];
  // Gemini CLI passes the typed words only to a required argument, and accepts it being empty.
  return [client.startsWith('gemini-cli') ? { ...request, required: true } : request];
}

function requestIn(given: Record<string, string> = {}): string {
  const words = ['request', ...FURTHER_WORDS].flatMap((name) => given[name] || []);
  const isFull = words.length > FURTHER_WORDS.length;
  return words.join(' ') + (isFull ? ' [The client may have cut this short. Ask for the rest.]' : '');
}

export function servePrompts(server: Server, clientName: (context: ServerContext) => string | undefined): void {
  server.registerCapabilities({ prompts: {} });
  server.setRequestHandler('prompts/list', async (_request, context) => ({
    prompts: (await loadPrompts()).map(({ name, description, hint }) => ({
      name,
      description,
      arguments: hint ? argumentsFor(hint, clientName(context)) : [],
    })),
  }));
  server.setRequestHandler('prompts/get', async ({ params }) => {
    const prompt = (await loadPrompts()).find(({ name }) => name === params.name);
    if (!prompt)
      throw new ProtocolError(ProtocolErrorCode.InvalidParams, `There is no prompt "${params.name}". List them.`);
    const text = prompt.body.replaceAll('$ARGUMENTS', () => requestIn(params.arguments)).trim();
    return { description: prompt.description, messages: [{ role: 'user', content: { type: 'text', text } }] };
  });
}
