// Shows a desktop notification with the system's own program. The texts are passed as data, never inside a script.
import { runProgram } from './program.ts';

const APPLE_SCRIPT = ['on run argv', 'display notification (item 2 of argv) with title (item 1 of argv)', 'end run'];
const POWERSHELL_SCRIPT = [
  'Add-Type -AssemblyName System.Windows.Forms, System.Drawing',
  '$icon = New-Object System.Windows.Forms.NotifyIcon',
  '$icon.Icon = [System.Drawing.SystemIcons]::Information',
  '$icon.Visible = $true',
  "$icon.ShowBalloonTip(5000, $env:NOTIFICATION_TITLE, $env:NOTIFICATION_TEXT, 'Info')",
  'Start-Sleep -Seconds 6',
  '$icon.Dispose()',
].join('; ');

function commandFor(title: string, text: string): [string, string[]] | undefined {
  const { platform, env } = process;
  if (platform === 'darwin') return ['osascript', [...APPLE_SCRIPT.flatMap((line) => ['-e', line]), title, text]];
  if (platform === 'win32') return ['powershell', ['-NoProfile', '-NonInteractive', '-Command', POWERSHELL_SCRIPT]];
  const hasDesktop = env.DBUS_SESSION_BUS_ADDRESS || env.DISPLAY || env.WAYLAND_DISPLAY;
  return hasDesktop ? ['notify-send', ['--app-name=codelore', '--', title, text]] : undefined;
}

/** Never fails: where there is no desktop or no such program, nothing is shown. Linux takes `text` as markup. */
export async function notify(title: string, text: string): Promise<void> {
  const command = commandFor(title, text);
  const env = { ...process.env, NOTIFICATION_TITLE: title, NOTIFICATION_TEXT: text };
  if (command) await runProgram(...command, { env, signal: AbortSignal.timeout(15_000) }).catch(() => {});
}
