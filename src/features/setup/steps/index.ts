// Every step, in the order of the preview. A new one is a file and a row.
import type { Step } from '../step.ts';
import { briefAtStart } from './brief-at-start.ts';
import { instructions } from './instructions.ts';
import { promptCapture } from './prompt-capture.ts';
import { server } from './server.ts';
import { skills } from './skills.ts';

export const STEPS: readonly Step[] = [server, briefAtStart, promptCapture, instructions, skills];
