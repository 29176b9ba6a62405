// The consent page. It has no script, and every value in it is escaped.
import { createHash } from 'node:crypto';
import { html, raw } from 'hono/html';
import { isLoopback } from '../address.ts';
import type { AuthorizationRequest } from './request.ts';

type Html = ReturnType<typeof html>;

const STYLE = `
:root { color-scheme: light dark; font: 16px/1.5 system-ui, sans-serif; }
main { max-width: 27rem; margin: 10vh auto; padding: 0 1rem; overflow-wrap: anywhere; }
h1 { font-size: 1.4rem; line-height: 1.3; }
fieldset { border: 1px solid #8886; border-radius: 8px; margin: 1rem 0; padding: .5rem 1rem; }
label { display: block; margin: .4rem 0; }
small { display: block; margin-left: 1.6rem; opacity: .75; }
input[type=password], button { font: inherit; padding: .5rem .9rem; border: 1px solid #888; border-radius: 6px; }
input[type=password] { box-sizing: border-box; width: 100%; }
button { margin: .8rem .5rem 0 0; cursor: pointer; }
button[value=allow] { background: #1d5fd1; border-color: #1d5fd1; color: #fff; }
[role=alert] { border-left: 4px solid #d33; padding: .4rem .8rem; background: #d332; }`;

/** It names no `form-action`, which browsers would also apply to the redirect back to the client. */
export const PAGE_POLICY = `default-src 'none'; style-src 'sha256-${createHash('sha256').update(STYLE).digest('base64')}'; base-uri 'none'; frame-ancestors 'none'`;

const page = (title: string, content: Html): Html => html`<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${title} · codelore</title>
<style>${raw(STYLE)}</style>
<main><h1>${title}</h1>${content}</main>
</html>`;

export const problemPage = (problem: string): Html =>
  page('This sign-in cannot go on', html`<p role="alert">${problem}</p>`);

function destinationOf(redirect: string): Html {
  const { protocol, host, hostname } = new URL(redirect);
  if (!/^https?:$/.test(protocol)) return html`the program that opens <b>${protocol}//${host}</b>`;
  return html`<b>${host}</b>${isLoopback(hostname) ? ', a program on this computer' : ''}`;
}

/** Anyone can open it, so it does not name the repository. */
export function consentPage(request: AuthorizationRequest, readOnly: boolean, problem?: string): Html {
  const { client, redirect, audience, wantsWrite } = request;
  const write = html`<label><input type="radio" name="access" value="write" ${readOnly ? '' : 'checked'}> Read and change
<small>Also edit files and run commands, under your approval settings</small></label>`;
  return page(
    'Let this client use your repository?',
    html`<p>A client that calls itself <b><bdi>${client.name}</bdi></b> asks for access to codelore at ${new URL(audience).host}.</p>
<p>Access goes to ${destinationOf(redirect)}. Go on only if you have just started this sign-in.</p>
${problem && html`<p role="alert">${problem}</p>`}
<form method="post">
<fieldset><legend>It may</legend>
<label><input type="radio" name="access" value="read" ${readOnly ? 'checked' : ''}> Only read
<small>Code, history, discussions and memories</small></label>
${wantsWrite && write}
</fieldset>
<label for="password">Owner password, from the server's terminal</label>
<input id="password" type="password" name="password" autocomplete="current-password" required autofocus>
<button name="decision" value="allow">Allow</button>
<button name="decision" value="deny" formnovalidate>Deny</button>
</form>`,
  );
}
