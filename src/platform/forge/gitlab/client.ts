// Gitbeaker for one project, sending through the guarded connection.
// Its own requester follows redirects, and `fetch` would carry PRIVATE-TOKEN along to any host.
import {
  createRequesterFn,
  type RequestHandlerFn,
  type RequestOptions,
  type ResponseBodyTypes,
} from '@gitbeaker/requester-utils';
import { Gitlab } from '@gitbeaker/rest';
import { parseJson } from '../../../core/parse-json.ts';
import type { Connection } from '../connection.ts';

export type GitLabClient = InstanceType<typeof Gitlab<false>>;

/** Its methods take the project as `connection.remote.path`, or by its id. */
export function gitlabClient(connection: Connection): GitLabClient {
  const send: RequestHandlerFn = async (endpoint, options) => {
    const { prefixUrl, searchParams = '', method, headers, body } = options as RequestOptions;
    const url = new URL(endpoint, prefixUrl?.replace(/\/?$/, '/'));
    url.search = searchParams;
    const response = await connection.fetch(url.href, { method, headers, body });
    const isJson = response.headers.get('content-type')?.startsWith('application/json');
    const text = await response.text();
    const replied: Record<string, string> = {};
    response.headers.forEach((value, name) => {
      replied[name] = value;
    });
    return {
      status: response.status,
      headers: replied,
      body: ((isJson && parseJson(text)) || text) as ResponseBodyTypes,
    };
  };
  const requesterFn = createRequesterFn(async (_, options) => options, send);
  return new Gitlab({ host: connection.remote.url, requesterFn, queryTimeout: null });
}
