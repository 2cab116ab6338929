import type { ProbeProblem } from '../contract/fleet';
import type { TimeoutSeconds } from '../contract/kind';
import type { Failure } from '../protocols/failure';

export interface NetworkFailure extends Failure {
  problem: ProbeProblem;
}

const TIMEOUT_WORDS: Record<keyof TimeoutSeconds, string> = {
  connect: 'did not accept a connection within',
  first_byte: 'did not start to answer within',
  idle: 'fell silent in mid-answer for',
};

export function timedOut(origin: string, phase: keyof TimeoutSeconds, seconds: number): NetworkFailure {
  const message = `${origin} ${TIMEOUT_WORDS[phase]} ${seconds} s.`;
  return { status: 504, code: `timeout_${phase}`, message, problem: 'timeout' };
}

export function closedEarly(origin: string): NetworkFailure {
  const message = `${origin} closed the connection before its answer was complete.`;
  return { status: 502, code: 'upstream_closed', message, problem: 'other' };
}

export function couldNotConnect(origin: string, error: NodeJS.ErrnoException, proxy?: URL): NetworkFailure {
  // Through a proxy, undici wraps the error.
  const cause: NodeJS.ErrnoException = proxy && error.cause instanceof Error ? error.cause : error;
  const [problem, message] = explain(origin, cause, proxy);
  return { status: 502, code: 'connect_error', message, problem };
}

function explain(origin: string, { code = '', message }: NodeJS.ErrnoException, proxy?: URL): [ProbeProblem, string] {
  if (/CERT|UNABLE_TO_VERIFY|UNABLE_TO_GET_ISSUER/.test(code)) {
    const advice = /SELF_SIGNED|UNABLE_TO/.test(code) ? ' For a private authority, set NODE_EXTRA_CA_CERTS.' : '';
    return ['certificate', `The certificate of ${origin} is not trusted: ${message}.${advice}`];
  }
  if (proxy) {
    const advice = 'To go around it, add the host to NO_PROXY.';
    return ['other', `Could not reach ${origin} through the proxy at ${proxy.host}: ${message || code}. ${advice}`];
  }
  if (code === 'ECONNREFUSED') return ['refused', `${origin} refused the connection. Is the engine running there?`];
  if (code === 'ENOTFOUND' || code === 'EAI_AGAIN')
    return ['unknown_host', `The host name in ${origin} was not found.`];
  if (code.startsWith('ERR_SSL')) return ['other', `${origin} does not speak TLS. Try http:// in place of https://.`];
  return ['other', `Could not connect to ${origin}: ${message || code}.`];
}
