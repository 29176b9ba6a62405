// Octokit for one repository, sending through the guarded connection.
import { Octokit } from '@octokit/core';
import { z } from 'zod';
import type { Connection } from '../connection.ts';
import { parseReply } from '../failure.ts';
import { nextLink } from '../reply.ts';

type Parameters = Record<string, unknown>;

export interface GitHubClient {
  connection: Connection;
  octokit: Octokit;
  /** `route` is as in GitHub's reference, such as `GET /repos/{owner}/{repo}`; those two are filled in. */
  request<Schema extends z.ZodType>(route: string, parameters: Parameters, reply: Schema): Promise<z.output<Schema>>;
  /** One page of a list: the first, or the one at `link`. */
  page<Row extends z.ZodType>(
    route: string,
    parameters: Parameters,
    row: Row,
    link?: string,
  ): Promise<{ rows: z.output<Row>[]; next?: string }>;
  all<Row extends z.ZodType>(route: string, parameters: Parameters, row: Row): Promise<z.output<Row>[]>;
}

export function githubClient(connection: Connection, path = connection.remote.path): GitHubClient {
  const [owner, repo] = path.split('/');
  const octokit = new Octokit({ baseUrl: connection.remote.url, request: { fetch: connection.fetch } });
  octokit.hook.before('request', ({ headers }) => {
    // A later API version drops `merge_commit_sha`.
    headers['x-github-api-version'] = '2022-11-28';
  });
  octokit.hook.error('request', (error) => {
    throw error.cause ?? error;
  });
  const client: GitHubClient = {
    connection,
    octokit,
    request: async (route, parameters, reply) =>
      parseReply(reply, (await octokit.request(route, { owner, repo, ...parameters })).data),
    async page(route, parameters, row, link) {
      const { data, headers } = await (link
        ? octokit.request({ method: 'GET', url: link })
        : octokit.request(route, { owner, repo, per_page: 100, ...parameters }));
      return { rows: parseReply(z.array(row), data), next: nextLink(headers.link) };
    },
    async all(route, parameters, row) {
      let { rows, next } = await client.page(route, parameters, row);
      for (const seen = new Set<string>(); next && !seen.has(next); ) {
        seen.add(next);
        const page = await client.page(route, parameters, row, next);
        [rows, next] = [rows.concat(page.rows), page.next];
      }
      return rows;
    },
  };
  return client;
}
