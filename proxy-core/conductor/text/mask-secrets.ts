import { withoutKey } from '../../backends/redact';
import type { ConfigSnapshot, ConfigSource } from '../../contract/config';
import type { JournalSink } from '../../contract/journal';

const MASK = '[masked]';
const SECRET_NAME = /(?:api[_-]?key|access[_-]?key|private[_-]?key|secret|token|passw(?:or)?d|passphrase|credential)/
  .source;

// Excerpts are cut from longer texts and are often JSON, so a key block may lack an end and quotes may be escaped.
// The first group of each pattern is the part that stays.
const SECRETS = [
  /()-----BEGIN [A-Z ]*PRIVATE KEY-----[\s\S]*?(?:-----END [A-Z ]*PRIVATE KEY-----|$)/g,
  /(^|[^A-Za-z0-9]|\\n)(?:sk|pk|rk|tdm|hf|gsk|xai|npm|pypi|glpat|gh[pousr]|github_pat|xox[abprs])[-_][\w-]{12,}/g,
  /()(?:(?:AKIA|ASIA)[A-Z0-9]{16}|AIza[\w-]{30,}|eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*)/g,
  /(\b(?:Bearer|Basic) +)(?=[a-z]*[A-Z0-9+/=_-][\w.~+/=-]{4})[\w.~+/=-]{8,}/g,
  /(:\/\/[^\s:/@]*:)[^\s/]+(?=@)/g,
  new RegExp(`(${SECRET_NAME}(?:[_-]\\w{1,30})?\\\\*["']?\\s*[:=]\\s*\\\\*["'])[^"'\\\\\\n]+`, 'gi'),
  new RegExp(`(${SECRET_NAME}(?:[_-]\\w{1,30})?\\s*[:=] *|--${SECRET_NAME} +)[^\\s"'\\\\,;&]{4,}`, 'gi'),
  // A session's address.
  /(\/s\/)[\w-]{12}(?=\/v1\/|\s|$)/g,
  // What is left of a key whose start was cut off, and keys without a telling prefix.
  /()(?<![A-Za-z0-9+])(?=[A-Za-z+]{0,40}\d)(?=[\d+]{0,40}[A-Za-z])[A-Za-z0-9+]{32,}={0,2}/g,
];

/** Hides what looks like a credential, and the `known` ones whatever they look like. */
export function maskSecrets(text: string, known: readonly string[] = []): string {
  const withoutKnown = known.reduce((masked, secret) => withoutKey(masked, secret, MASK), text);
  return SECRETS.reduce((masked, pattern) => masked.replace(pattern, `$1${MASK}`), withoutKnown);
}

export function knownSecrets({ backends, access }: ConfigSnapshot): string[] {
  return [...backends.map(({ key }) => key), access.admin_token].filter((secret) => secret !== null);
}

/** Whatever a model, a backend or an error wrote is masked on its way into the journal. */
export function maskingSink(sink: JournalSink, config: ConfigSource): JournalSink {
  const mask = (text: string | null | undefined) => (text ? maskSecrets(text, knownSecrets(config.snapshot)) : null);
  return {
    record: ({ trigger, excerpt, hidden_text, ...rest }) =>
      sink.record({ ...rest, trigger: mask(trigger), excerpt: mask(excerpt), hidden_text: mask(hidden_text) }),
  };
}
