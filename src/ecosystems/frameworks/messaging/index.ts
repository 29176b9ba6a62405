// Libraries for jobs, events and signals, each by the names that it uses.
import type { Framework } from '../framework.ts';
import { CSHARP, JVM, PYTHON, SCRIPTS } from '../shared/file-types.ts';
import { namedEvents, queuedJobs, signals, typedEvents } from './connections.ts';

const [RUBY, PHP] = [/\.rb$/, /\.php$/];

export const MESSAGING: readonly Framework[] = [
  {
    name: 'Python task queues',
    sign: {
      files: PYTHON,
      identifiers: ['celery', 'rq', 'huey', 'dramatiq', 'BackgroundTasks'],
      pattern: /^(?:from|import) (?:celery|(?:django_)?rq|huey|dramatiq)\b|\bBackgroundTasks\b/m,
    },
    connections: (sources) =>
      queuedJobs(
        sources,
        PYTHON,
        ['delay', 'apply_async', 'delay_on_commit', 'enqueue', 'schedule', 'add_task'],
        'run',
      ),
  },
  {
    name: 'Python signals',
    sign: {
      files: PYTHON,
      identifiers: ['dispatch', 'blinker', 'signals'],
      pattern: /^from (?:django\.dispatch|django\.db\.models\.signals|blinker) import/m,
    },
    connections: (sources) => signals(sources, PYTHON),
  },
  {
    name: 'Active Job and Sidekiq',
    sign: { files: RUBY, identifiers: ['perform'], pattern: /^\s*def perform\b/m },
    connections: (sources) =>
      queuedJobs(
        sources,
        RUBY,
        ['perform_later', 'perform_now', 'perform_async', 'perform_in', 'perform_at'],
        'perform',
      ),
  },
  {
    name: 'Laravel jobs and events',
    sign: { files: PHP, identifiers: ['Dispatchable', 'ShouldQueue'], pattern: /\b(?:Dispatchable|ShouldQueue)\b/ },
    connections: async (sources) => [
      ...(await queuedJobs(sources, PHP, ['dispatch', 'dispatchSync', 'dispatch_sync'], 'handle')),
      ...(await typedEvents(sources, PHP, ['event', 'dispatch'], ['handle'])),
    ],
  },
  {
    name: 'Spring events',
    sign: { files: JVM, identifiers: ['publishEvent'], pattern: /\bpublishEvent\(/ },
    connections: (sources) =>
      typedEvents(
        sources,
        JVM,
        ['publishEvent'],
        ['EventListener', 'TransactionalEventListener', 'onApplicationEvent'],
      ),
  },
  {
    name: 'MediatR',
    sign: { files: CSHARP, identifiers: ['MediatR'], pattern: /using MediatR\b/ },
    connections: (sources) => typedEvents(sources, CSHARP, ['Send', 'Publish'], ['Handle']),
  },
  {
    name: 'Node.js events and Bull',
    sign: {
      files: SCRIPTS,
      identifiers: ['emitter', 'events', 'bull', 'bullmq'],
      pattern:
        /(?:from |require\()["'](?:(?:node:)?events|eventemitter\d|mitt|bull(?:mq)?|@nestjs\/(?:event-emitter|bull\w*))["']/,
    },
    connections: (sources) =>
      namedEvents(sources, SCRIPTS, ['emit', 'emitAsync', 'add'], ['on', 'once', 'OnEvent', 'process', 'Process']),
  },
];
