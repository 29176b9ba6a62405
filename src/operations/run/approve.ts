// `approve`: the user answers what agents ask for. It is never a tool.
import { z } from 'zod';
import type { Budget } from '../../core/budget.ts';
import { quoted } from '../../core/listing.ts';
import { count, someOf } from '../../core/phrases.ts';
import type { AuditEntry } from '../../project/policy/audit-log.ts';
import type { PendingRequest } from '../../project/policy/requests.ts';
import { oneVisibleLine } from '../../project/policy/visible.ts';
import { budget, limit } from '../fields.ts';
import { defineOperation } from '../operation.ts';

function logLine({ time, client, title, outcome, approval, note, paths }: AuditEntry): string {
  const how = [outcome, approval && `approval: ${approval}`, note].filter(Boolean).join('; ');
  const files = paths.length > 0 ? `  ${oneVisibleLine(someOf(paths, 5), 500)}` : '';
  return `${time.slice(0, 19)}Z  ${client}  ${title}  (${how})${files}`;
}

function requestLines(state: string, { id, client, title, detail, paths }: PendingRequest, room: Budget): string[] {
  const heading = `${state} ${id} from ${client}: ${title}`;
  const lines = quoted(detail.trimEnd()).split('\n');
  room.charge(heading);
  const shown = room.share(0.95).take(lines);
  room.charge(shown.join('\n'));
  const rest = `... ${count(lines.length - shown.length, 'more line')}; see all with \`codelore approve ${id} --show --budget 100000\``;
  const files = paths.length > 0 ? [`Files: ${oneVisibleLine(someOf(paths, 100), 10_000)}`] : [];
  return [heading, ...shown, ...(shown.length < lines.length ? [rest, ...files] : [])];
}

export const approve = defineOperation({
  summary: "List and answer agents' requests, approve everything for a while, or read the audit log.",
  input: z.strictObject({
    id: z.string().trim().min(1).max(40).optional().describe('The request; without it, all pending requests are shown'),
    for: z
      .string()
      .max(20)
      .optional()
      .describe('Also approve everything in this checkout for a time, such as 30m or 1h'),
    deny: z.boolean().optional().describe('Refuse the request'),
    show: z.boolean().optional().describe('Only show the request'),
    revoke: z.boolean().optional().describe('End the period, and take back approvals that were not used yet'),
    log: z.boolean().optional().describe('Show the audit log, the newest first'),
    path: z.string().min(1).max(4096).optional().describe('With --log: only changes to this file or folder'),
    match: z
      .string()
      .max(200)
      .optional()
      .describe('With --log: only entries with this text in the title, client or a path'),
    limit,
    budget,
  }),
  positional: ['id'],
  examples: [
    'approve',
    'approve 3fa94c1e',
    'approve --for 1h',
    'approve 3fa94c1e --deny',
    'approve --log --path src/app.ts',
  ],
  effect: 'changes',
  run: async (project, input, call) => (await import('../../project/policy/approve.ts')).approve(project, input, call),
  render({ answered, pending, period, log }, { id, revoke, path, match }, room) {
    if (log) {
      const shown = room.share(0.95).take(log.map(logLine));
      const rest = shown.length < log.length ? [`... ${log.length - shown.length} more; raise the budget`] : [];
      return (
        [...shown, ...rest].join('\n') ||
        (path || match ? 'No entry of the audit log matches.' : 'The audit log is empty.')
      );
    }
    const share = (): Budget => room.share(1 / (answered.length + pending.length + 0.2));
    const lines = [
      ...(revoke ? ['Approvals are revoked.'] : []),
      ...(period
        ? [
            `Agents need no approval in ${period.folder} until ${period.until}. \`codelore approve --revoke\` ends that.`,
          ]
        : []),
      ...answered.flatMap((one) => requestLines(one.answer === 'approved' ? 'Approved' : 'Denied', one, share())),
      ...(answered.some(({ answer }) => answer === 'approved') ? ['Tell the agent to try again.'] : []),
      ...pending.flatMap((one) => requestLines('Request', one, share())),
      ...(pending.length > 0 && !id ? ['Answer with `codelore approve <id>`, or add --deny.'] : []),
    ];
    return lines.join('\n') || 'No request waits.';
  },
});
