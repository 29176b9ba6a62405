// The usual ways in which code makes a framework run other code: jobs, events and signals.
import { type Code, type CodeOf, decoratorOf, findAll, nameOf } from '../../../languages/code.ts';
import type { Connection, Sources } from '../framework.ts';
import { alternativesOfEach } from '../shared/evaluation/alternatives.ts';
import type { Evaluation } from '../shared/evaluation/index.ts';
import { handlersIn } from '../shared/handlers.ts';
import { argument, argumentsOf, type BoundCode, libraryName, receiverOf, type Value } from '../shared/values.ts';
import { UNKNOWN_TEXT } from '../url-pattern.ts';

/** One end of a connection. Ends with the same key belong together. */
interface End {
  key: Code | string;
  code: Code;
}

async function codeNamed<Kind extends 'call' | 'function'>(
  sources: Sources,
  files: RegExp,
  kind: Kind,
  names: readonly string[],
): Promise<CodeOf<Kind>[]> {
  const found = await sources.filesWith(names, new RegExp(`\\b(?:${names.join('|')})\\b`), files);
  const isNamed = (code: Code): boolean => names.includes(nameOf(code)) || !!decoratorOf(code, ...names);
  return found.flatMap((file) => findAll(file, kind).filter(isNamed));
}

const calledOn = ({ callee }: CodeOf<'call'>): BoundCode | undefined =>
  callee.kind === 'member' ? { code: callee.of } : undefined;

function pair(
  senders: readonly End[],
  receivers: readonly End[],
  what: string,
  certainty: Connection['certainty'],
): Connection[] {
  return senders.flatMap(({ key, code }) =>
    receivers
      .filter((receiver) => receiver.key === key)
      .map((receiver) => ({
        from: { path: code.path, startLine: code.line, endLine: code.line },
        to: receiver.code,
        via: `${what} ${typeof key === 'string' ? key.replace(/^\w+\.\w+\.signals\./, '') : nameOf(key)}`,
        certainty,
      })),
  );
}

/** As in `send_mail.delay(…)` and `queue.enqueue(send_mail)`. A job that is a class is run by its method `runs`. */
export async function queuedJobs(
  sources: Sources,
  files: RegExp,
  methods: readonly string[],
  runs: string,
): Promise<Connection[]> {
  const jobOf = async (evaluation: Evaluation, value: Value | undefined): Promise<Code | undefined> => {
    // Skips the calls that only configure the job, as in `Job.set(wait: 5).perform_later`.
    if (value?.kind === 'result' && value.callee.kind === 'library') return jobOf(evaluation, receiverOf(value));
    const job = value?.kind === 'function' ? value : value && (await evaluation.member(value, runs));
    return job?.kind === 'function' ? job.code : undefined;
  };
  return alternativesOfEach(sources, await codeNamed(sources, files, 'call', methods), async (call, evaluation) => {
    const job =
      (await jobOf(evaluation, await evaluation.value(calledOn(call)))) ??
      (await jobOf(evaluation, await evaluation.value(argumentsOf(call)[0])));
    const key = job && nameOf(job) === runs && job.parent?.kind === 'class' ? job.parent : job;
    return job && key ? pair([{ key, code: call }], [{ key, code: job }], 'job', 'exact') : [];
  });
}

/** An object is published, and the functions that take its class handle it. `handlers` are their names or decorators. */
export async function typedEvents(
  sources: Sources,
  files: RegExp,
  publishers: readonly string[],
  handlers: readonly string[],
): Promise<Connection[]> {
  const senders = await alternativesOfEach(
    sources,
    await codeNamed(sources, files, 'call', publishers),
    async (code, evaluation) => {
      const [given, receiver] = [await evaluation.value(argumentsOf(code)[0]), await evaluation.value(calledOn(code))];
      const type =
        receiver.kind === 'class'
          ? receiver
          : given.kind === 'result'
            ? given.callee
            : given.kind === 'unknown'
              ? given.type
              : undefined;
      return type?.kind === 'class' ? [{ key: type.code, code }] : [];
    },
  );
  const candidates = senders.length > 0 ? await codeNamed(sources, files, 'function', handlers) : [];
  const receivers = await alternativesOfEach(sources, candidates, async (code, evaluation) => {
    const written = code.parameters[0]?.type;
    const type = await evaluation.value(written && { code: written });
    return type.kind === 'class' ? [{ key: type.code, code }] : [];
  });
  return pair(senders, receivers, 'event', 'likely');
}

/** An event is sent and listened for under a string. `listeners` are methods that take a function, or decorators. */
export async function namedEvents(
  sources: Sources,
  files: RegExp,
  emitters: readonly string[],
  listeners: readonly string[],
): Promise<Connection[]> {
  // Every library has events named `error` and `change`, so a one-word name does not identify an event.
  const keyOf = async (evaluation: Evaluation, call: Code): Promise<string[]> => {
    const name = await evaluation.text(argumentsOf(call)[0]);
    return /[a-z][.:_/A-Z-]|[A-Z]_/.test(name) && !name.includes(UNKNOWN_TEXT) ? [name] : [];
  };
  const senders = await alternativesOfEach(
    sources,
    await codeNamed(sources, files, 'call', emitters),
    async (code, evaluation) =>
      code.callee.kind === 'member' ? (await keyOf(evaluation, code)).map((key) => ({ key, code })) : [],
  );
  const candidates = senders.length > 0 ? await codeNamed(sources, files, 'call', listeners) : [];
  const receivers = await alternativesOfEach(sources, candidates, async (call, evaluation) => {
    const { parent } = call;
    const isDecorator = parent?.kind === 'function' && parent.decorators.includes(call);
    const [code] = isDecorator ? [parent] : await handlersIn(evaluation, argumentsOf(call).slice(-1));
    return code ? (await keyOf(evaluation, call)).map((key) => ({ key, code })) : [];
  });
  return pair(senders, receivers, 'event', 'likely');
}

/** A signal is an object with `send` and `connect`. One that the framework sends is tied to the class given as `sender`. */
export async function signals(sources: Sources, files: RegExp): Promise<Connection[]> {
  const keyOf = (signal: Value): End['key'] =>
    signal.kind === 'result' ? (signal.code.parent ?? signal.code) : libraryName(signal);
  const byFramework: Connection[] = [];
  const receivers = await alternativesOfEach(
    sources,
    await codeNamed(sources, files, 'call', ['receiver', 'connect']),
    async (call, evaluation) => {
      const [args, isDecorator] = [argumentsOf(call), nameOf(call) === 'receiver'];
      const [code] = isDecorator ? [call.parent] : await handlersIn(evaluation, args.slice(0, 1));
      const given = isDecorator ? evaluation.choose(call, await evaluation.items(args[0])) : calledOn(call);
      const [key, sender] = [
        keyOf(await evaluation.value(given)),
        await evaluation.value(argument(args, undefined, 'sender')),
      ];
      if (code?.kind !== 'function' || !key) return [];
      if (sender.kind === 'class' && typeof key === 'string')
        byFramework.push(...pair([{ key, code: sender.code }], [{ key, code }], 'signal', 'possible'));
      return [{ key, code }];
    },
  );
  const candidates =
    receivers.length > 0 ? await codeNamed(sources, files, 'call', ['send', 'send_robust', 'asend']) : [];
  const senders = await alternativesOfEach(sources, candidates, async (code, evaluation) => [
    { key: keyOf(await evaluation.value(calledOn(code))), code },
  ]);
  return [...pair(senders, receivers, 'signal', 'exact'), ...byFramework];
}
