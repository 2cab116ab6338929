import type { ApiErrorBody } from '../proxy-core/contract/config-api';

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

/** Throws the API's own message when it refuses. */
export async function accepted(response: Response): Promise<Response> {
  if (response.ok) return response;
  const { error } = (await response.json()) as ApiErrorBody;
  throw new Error(error.message);
}

export async function getJson<Answer>(api: Api, path: string): Promise<Answer> {
  const response = await accepted(await api({ path }));
  return (await response.json()) as Answer;
}
