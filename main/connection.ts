import { accepted } from '../proxy-core/contract/api-error';

/** A call to the admin API, in a form that can cross to a thread. */
export interface ApiCall {
  /** With its query. */
  path: string;
  method?: string;
  headers?: Record<string, string>;
  body?: string;
}

export type Api = (call: ApiCall) => Promise<Response>;

/** The way to one running core. */
export interface Connection {
  /** False when another process owns the data folder. */
  hosted: boolean;
  api: Api;
  /** Stops a hosted core, and says what had stopped it if it was already gone. */
  close(): Promise<string>;
}

export async function getJson<Answer>(api: Api, path: string): Promise<Answer> {
  const response = await accepted(await api({ path }));
  return (await response.json()) as Answer;
}
