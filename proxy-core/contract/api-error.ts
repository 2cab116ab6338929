import type { ApiErrorBody } from './config-api';
import { StartError } from './start';

/** A refusal by the admin API. Status 0 means that no answer came. */
export class ApiError extends StartError {
  readonly field: string | undefined;

  /** In the API's own words, where `body` has them. */
  constructor(
    readonly status: number,
    body: unknown,
    otherwise = `The server answered ${status}.`,
  ) {
    const { message, field } = (body as Partial<ApiErrorBody> | undefined)?.error ?? {};
    super(message ?? otherwise);
    this.field = field;
  }
}

/** Throws unless the response is a success. */
export async function accepted(response: Response): Promise<Response> {
  if (response.ok) return response;
  throw new ApiError(response.status, await response.json().catch(() => undefined));
}
