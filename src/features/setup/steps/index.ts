// Every step, in the order of the preview. To add one, add a file and a row here.

import type { Step } from '../step.ts';
import { afterEdit } from './after-edit.ts';
import { briefAtStart } from './brief-at-start.ts';
import { guardMain, loadGuard } from './guard-main.ts';
import { instructions } from './instructions.ts';
import { promptCapture } from './prompt-capture.ts';
import { server } from './server.ts';
import { skills } from './skills.ts';
import { startupWait } from './startup-wait.ts';

export const STEPS: readonly Step[] = [
  server,
  startupWait,
  briefAtStart,
  afterEdit,
  promptCapture,
  instructions,
  skills,
  guardMain,
  loadGuard,
];
