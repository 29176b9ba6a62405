// Signing in with the owner password.
import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { Prose } from '../parts/text.tsx';
import { signIn } from '../state/api.ts';
import { messageOf } from '../state/load.ts';

export function Login({ problem, onProblem }: { problem: string; onProblem(text: string): void }): JSX.Element {
  const [password, setPassword] = useState('');
  const submit = (event: Event): void => {
    event.preventDefault();
    onProblem('');
    signIn({ password }).catch((error) => onProblem(messageOf(error)));
  };
  return (
    <main class="login">
      <form onSubmit={submit}>
        <img src="icon.svg" alt="" />
        <h1>Sign in to codelore</h1>
        <label>
          Owner password
          <input
            type="password"
            autocomplete="current-password"
            required
            value={password}
            onInput={(event) => setPassword(event.currentTarget.value)}
          />
        </label>
        {problem && (
          <p class="failure" role="alert">
            <Prose text={problem} />
          </p>
        )}
        <button type="submit" class="primary">
          Sign in
        </button>
        <p class="muted">
          The server printed the password when it started. To sign in without it, run <code>codelore&nbsp;ui</code>.
        </p>
      </form>
    </main>
  );
}
