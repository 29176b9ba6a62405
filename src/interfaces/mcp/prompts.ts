// Prompts: one for each Markdown file in `prompts/`. They are written like skills, with `$ARGUMENTS` for the user's words.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { ProtocolError, ProtocolErrorCode, type Server } from '@modelcontextprotocol/server';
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

export function servePrompts(server: Server): void {
  server.registerCapabilities({ prompts: {} });
  server.setRequestHandler('prompts/list', async () => ({
    prompts: (await loadPrompts()).map(({ name, description, hint }) => ({
      name,
      description,
      arguments: hint ? [{ name: 'request', description: hint, required: false }] : [],
    })),
  }));
  server.setRequestHandler('prompts/get', async ({ params }) => {
    const prompt = (await loadPrompts()).find(({ name }) => name === params.name);
    if (!prompt)
      throw new ProtocolError(ProtocolErrorCode.InvalidParams, `There is no prompt "${params.name}". List them.`);
    const text = prompt.body.replaceAll('$ARGUMENTS', () => params.arguments?.request ?? '').trim();
    return { description: prompt.description, messages: [{ role: 'user', content: { type: 'text', text } }] };
  });
}
