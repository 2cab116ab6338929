import { type JsonAnswer, type JsonRequest, requestJson } from '../base/request-json';
import { findOwner } from '../config/owner';
import { findDataDir } from '../config/paths';
import { ApiError } from '../contract/api-error';
import { StartError, type StartFlags } from '../contract/start';

type Transport = (path: string, request: Pick<JsonRequest, 'method' | 'json'>) => Promise<JsonAnswer>;

/** A proxy's API, as the commands call it. */
export class Api {
  constructor(
    /** Where the proxy listens, or will. */
    readonly origin: string,
    private readonly transport: Transport,
  ) {}

  async call<Answer>(method: string, path: string, json?: object): Promise<Answer> {
    const { status, body } = await this.transport(path, { method, json });
    if (status === 204 || (status < 300 && body)) return body as Answer;
    throw new ApiError(status, body, `${this.origin} does not answer as Tandem Dash does.`);
  }
}

export function apiAt(origin: string, bearer?: string, patienceMs?: number): Api {
  return new Api(origin, (path, request) => {
    const signal = patienceMs ? AbortSignal.timeout(patienceMs) : undefined;
    return requestJson(origin + path, { ...request, bearer, signal }).catch((error: NodeJS.ErrnoException) => {
      throw new StartError(
        `${origin} does not answer: ${signal?.aborted ? 'it took too long' : error.message || error.code}`,
      );
    });
  });
}

/** The admin API of the data folder's owner, if one is running. */
export async function ownerApi(flags: StartFlags): Promise<Api | null> {
  const owner = await findOwner(findDataDir(flags, process.env));
  return owner && apiAt(owner.origin, owner.token);
}
