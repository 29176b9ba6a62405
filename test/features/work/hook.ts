// Runs the prompt hook as a client would.
import { execFile } from 'node:child_process';
import { resolve } from 'node:path';

export function runHook(input, ...variables) {
  return new Promise((done) => {
    const args = [resolve('dist/js/prompt-hook.js'), 'claude', ...variables];
    const child = execFile(process.execPath, args, (_error, stdout, stderr) => done([child.exitCode, stdout + stderr]));
    child.stdin.on('error', () => {}).end(input.prompt ? JSON.stringify(input) : input);
  });
}
