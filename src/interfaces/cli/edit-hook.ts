// The hook that a client runs after its own edit. It adds a few lines if the edit broke something, or if a mistake is
// remembered for that code. It must never block or fail the edit, so it always exits 0.
import { reviewOutsideEdit } from '../../features/edit/outside-edit.ts';
import { editsIn } from './edit-events.ts';
import { dialect, inProject, printContext, readEvent } from './hook-io.ts';

/** Less than the time after which the client reports the hook as failed. */
const GIVE_UP_MS = 15_000;

const leave = (): never => process.exit(0);
process.on('uncaughtException', leave);
setTimeout(leave, GIVE_UP_MS).unref();

const event = await readEvent();
const edits = editsIn(event);
const context =
  edits.length > 0 ? await inProject(event, (project, call) => reviewOutsideEdit(project, edits, call)) : undefined;
printContext(dialect === 'gemini' ? 'AfterTool' : 'PostToolUse', context);
