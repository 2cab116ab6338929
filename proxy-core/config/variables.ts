import { z } from 'zod';
import { backendFieldsSchema, backendIdSchema, settingsSchema } from '../contract/config';
import { masterKeySchema } from './master-key';
import { pastedKeySchema } from './pasted';
import * as syntax from './variable-syntax';

// Every variable, keyed by the end of its name. The table in the docs is generated from these descriptions.

const { text, word, number, toggle, list } = syntax;
const setting = settingsSchema.shape;
const field = backendFieldsSchema.shape;

export const GLOBAL_VARIABLES = z
  .object({
    data_dir: text.describe('The data folder. Default `~/.tandemllm`.'),
    host: text.pipe(setting.host.unwrap()).describe('The address to listen on. Default `127.0.0.1`.'),
    port: number.pipe(setting.port.unwrap()).describe('The port; 0 takes a free one. Default 8484.'),
    config_db: text.describe('The config database. Default `config.db` in the data folder.'),
    usage_ledger: text.describe(
      'The ledger, or `off` to keep usage in memory. Default `ledger.db` in the data folder.',
    ),
    usage_retention_days: number
      .pipe(setting.retention_days.unwrap())
      .describe('Days that request rows are kept. Default 400.'),
    conductor: text.describe("The conductor's folder, or `off`. Default `conductor` in the data folder."),
    backends: word
      .pipe(list)
      .pipe(z.array(backendIdSchema))
      .describe('Comma-separated ids of the backends that variables describe.'),
    api_keys: syntax.userKeys.describe('User keys as `label:key,…`, each of 16 characters or more. Never stored.'),
    secrets_key: masterKeySchema.describe('The master key: base64 of 32 bytes.'),
    admin_token: syntax.password.describe('The admin password, which lets other machines use the admin API.'),
    dashboard_login: toggle.describe('`on` makes local callers sign in too. Needs the admin password.'),
    trust_loopback: toggle.describe('`off` treats nobody as local, for use behind a reverse proxy.'),
    allowed_hosts: list.pipe(z.array(syntax.hostName)).describe('More names that the `Host` header may carry.'),
    allowed_origins: list.pipe(z.array(syntax.origin)).describe('Web origins that may call the relay routes.'),
    otlp_endpoint: syntax.httpUrl.describe('An OTLP/HTTP collector, which then gets a trace of each request.'),
    otlp_headers: syntax.headers.describe('Headers for that collector, as `name=value,…`.'),
    collect_token: pastedKeySchema.describe("The engine plugin's token. Default: the one in `dash-collect.token`."),
    collect_url: syntax.httpUrl.describe('The whole URL that the engine plugin reports to.'),
    collect_base: syntax.httpUrl.describe("The proxy's address as a launched engine reaches it."),
  })
  .partial();

export const BACKEND_FIELD_VARIABLES = z
  .object({
    kind: word.describe('The kind, such as `ollama`, `vllm` or `openai`. Needed for a new backend.'),
    url: text.describe('The base URL. A cloud kind fills in its own.'),
    key: pastedKeySchema.describe('The API key. Never stored.'),
    label: text.pipe(field.label.unwrap()).describe('A name of up to 80 characters.'),
    enabled: toggle.describe('`off` refuses its requests.'),
    models_mode: word
      .pipe(field.models_mode.unwrap())
      .describe('`discover` (default) adds the listed models to those found; `list` serves them alone.'),
    models: list.pipe(field.models.unwrap()).describe('Comma-separated model ids.'),
    fallback: list.pipe(field.fallback.unwrap()).describe('Up to 8 of `backend` or `backend/model`.'),
    max_inflight: syntax.limit
      .pipe(field.max_inflight.unwrap())
      .describe('Requests at once, 1 to 4096. Empty, `none`, `off` or `unlimited` is no cap.'),
    inject_usage: toggle.describe('`off` stops asking streams for their usage.'),
    timeout_connect: number.pipe(field.timeout_connect.unwrap().unwrap()).describe('Seconds, 0.1 to 120.'),
    timeout_first_byte: number.pipe(field.timeout_first_byte.unwrap().unwrap()).describe('Seconds, 1 to 3600.'),
    timeout_idle: number.pipe(field.timeout_idle.unwrap().unwrap()).describe('Seconds between frames, 1 to 3600.'),
    protocols: word
      .pipe(field.protocols.unwrap())
      .describe('How Messages and Responses reach it: `auto` (default), `native` or `translate`.'),
    host: word
      .pipe(field.host.unwrap())
      .describe('Where its machine is read: `auto` (default), `same`, `exporter` or `off`.'),
    host_url: text.pipe(field.host_url.unwrap()).describe("Its machine's node_exporter, for `exporter`."),
    host_dcgm_url: text.pipe(field.host_dcgm_url.unwrap()).describe("Its machine's DCGM exporter, for `exporter`."),
    harness: word.pipe(field.harness.unwrap()).describe('The conductor: `off` (default), `shadow` or `on`.'),
    harness_profile: text
      .pipe(field.harness_profile.unwrap())
      .describe('A conductor profile. Empty chooses by client.'),
    writer: word
      .pipe(field.writer.unwrap())
      .describe('The memory writer: `auto` (default) follows the Memory screen; or `off`, `shadow`, `on`.'),
    writer_usd_day: number
      .pipe(field.writer_usd_day.unwrap())
      .describe('The most USD a day for the writer. Default 0.25.'),
    writer_runs_day: number
      .pipe(field.writer_runs_day.unwrap())
      .describe('The most runs a day for the writer. Default 48.'),
    writer_prompt_tokens: number
      .pipe(field.writer_prompt_tokens.unwrap())
      .describe("The writer's largest prompt, from 1000. Default 32000."),
  })
  .partial();

export const NUMBERED_VARIABLES = {
  route: syntax.route.describe('A routing rule, `glob=backend`. These come first, in the order of `<n>`.'),
  pool: syntax.pool.describe('A pool, `id=backend/model,backend/model`.'),
  price: syntax.modelPrice.describe('`backend/model=input,cached,output[,cache write]` in USD per million tokens.'),
  offpeak: syntax.rates.describe('The numbers alone, for off-peak hours. Needs `TANDEM_PRICE_<n>`.'),
};

export const globalVariable = (name: string) => `TANDEM_${name.toUpperCase()}`;
export const backendVariable = (id: string, name: string) =>
  globalVariable(`backend_${id.replaceAll('-', '_')}_${name}`);
