// Starts the dashboard: signs in with the link's code if there is one, then shows the login or the pages.
//
// `shell.tsx` is the frame around the `pages/`, which are built from the shared components in `parts/`. `state/` holds
// the requests to the server, the routing, and whatever must survive a change of page.
import { type JSX, render } from 'preact';
import { Login } from './pages/login.tsx';
import { Shell } from './shell.tsx';
import { session, signIn } from './state/api.ts';
import { messageOf } from './state/load.ts';
import { replaceQuery } from './state/route.ts';
import { createStore } from './state/store.ts';

const refusal = createStore('');

async function followLoginLink(): Promise<void> {
  const code = /^#login=(.+)/.exec(location.hash)?.[1];
  if (!code) return;
  replaceQuery({});
  await signIn({ code }).catch((error) => refusal.set(messageOf(error)));
}

function App(): JSX.Element {
  const [token, problem] = [session.use(), refusal.use()];
  return token ? <Shell key={token} /> : <Login problem={problem} onProblem={refusal.set} />;
}

addEventListener('hashchange', followLoginLink);
await followLoginLink();
render(<App />, document.body);
