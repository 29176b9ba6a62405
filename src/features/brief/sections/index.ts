// Every section, in the order of the answer. To add one, add a file and a row here.
import type { Section } from '../section.ts';
import { application } from './application.ts';
import { commands } from './commands.ts';
import { decisions } from './decisions.ts';
import { dependencies } from './dependencies.ts';
import { handoffFile } from './handoff-file.ts';
import { layout } from './layout.ts';
import { project } from './project.ts';
import { handoff, memories, plan } from './remembered.ts';
import { repositories } from './repositories.ts';
import { skills } from './skills.ts';
import { stack } from './stack.ts';
import { status } from './status.ts';
import { task } from './task.ts';
import { tokens } from './tokens.ts';
import { warnings } from './warnings.ts';

export interface Row {
  section: Section;
  /** Under a tight budget the lower numbers get their lines first. Without one, only `full` or `section` shows it. */
  priority?: number;
  /** Whether it is the same for everyone at one commit, and so belongs in the saved manifest. */
  shared?: boolean;
  /** Whether it takes so long that even `full` leaves it out. */
  onRequest?: boolean;
}

export const SECTIONS = {
  project: { section: project, priority: 1, shared: true },
  stack: { section: stack, priority: 1, shared: true },
  commands: { section: commands, priority: 0, shared: true },
  layout: { section: layout, priority: 3, shared: true },
  application: { section: application, priority: 3 },
  repositories: { section: repositories, priority: 4 },
  status: { section: status, priority: 1 },
  task: { section: task, priority: 2 },
  handoff: { section: handoff, priority: 2 },
  handoffFile: { section: handoffFile, priority: 2 },
  plan: { section: plan, priority: 2 },
  memories: { section: memories, priority: 2 },
  decisions: { section: decisions, priority: 4 },
  warnings: { section: warnings, priority: 1 },
  dependencies: { section: dependencies, shared: true },
  skills: { section: skills },
  tokens: { section: tokens, onRequest: true },
} satisfies Record<string, Row>;

export type Sections = {
  [Name in keyof typeof SECTIONS]?: Awaited<ReturnType<(typeof SECTIONS)[Name]['section']['gather']>>;
};
