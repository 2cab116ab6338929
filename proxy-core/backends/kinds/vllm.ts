import { meanMs, ratio } from './figures';
import { CONTINUE_FINAL_MESSAGE, type Kind, LOCAL_ENGINE, PLAIN_DIALECT } from './kind';
import { CHOICE_QUESTIONS } from './questions';

const DRAFTS = 'vllm:spec_decode_num_drafts_total';
const ACCEPTED = 'vllm:spec_decode_num_accepted_tokens_total';

export const vllm: Kind = {
  ...LOCAL_ENGINE,
  id: 'vllm',
  label: 'vLLM',
  usualPort: 8000,
  // The field was renamed, and some versions read only one of its names.
  dialect: { ...PLAIN_DIALECT, reasoningFields: ['reasoning', 'reasoning_content'], takesEffortLevel: true },
  continuation: CONTINUE_FINAL_MESSAGE,
  launch: { command: ['vllm', 'serve'], modelFlag: null, flags: ['--enable-prompt-tokens-details'] },
  plugin: {
    entryPoint: { group: 'vllm.stat_logger_plugins', name: 'tandem_stat_logger' },
    idHeader: 'x-request-id',
    idField: 'request_id',
    idEndpoints: ['chat', 'completions', 'messages'],
    // A completion's id ends in the number of its prompt.
    sentId: (reported) => reported.replace(/^chatcmpl-(.*)$|^cmpl-(.*?)(?:-0)?$/s, '$1$2'),
    statsRoute: '../tandem/stats',
  },
  figures: {
    version: { route: '../version', field: 'version' },
    cachedTokensFlag: '--enable-prompt-tokens-details',
    howToRaiseContext: 'Start vLLM with a larger `--max-model-len`.',
    metrics: {
      route: '../metrics',
      howToEnable: 'Start vLLM without `--disable-log-stats`.',
      formulas: {
        running: [{ sum: 'vllm:num_requests_running' }],
        waiting: [{ sum: 'vllm:num_requests_waiting' }],
        kv_usage: [{ mean: 'vllm:kv_cache_usage_perc' }, { mean: 'vllm:gpu_cache_usage_perc' }],
        decode_tps: [{ perSecond: 'vllm:generation_tokens_total' }],
        prefill_tps: [ratio('vllm:request_prefill_kv_computed_tokens_sum', 'vllm:request_prefill_time_seconds_sum')],
        cache_hit_rate: [
          ratio('vllm:prefix_cache_hits_total', 'vllm:prefix_cache_queries_total'),
          ratio('vllm:gpu_prefix_cache_hits_total', 'vllm:gpu_prefix_cache_queries_total'),
        ],
        ttft_ms: [meanMs('vllm:time_to_first_token_seconds')],
        queue_ms: [meanMs('vllm:request_queue_time_seconds')],
        prefill_ms: [meanMs('vllm:request_prefill_time_seconds')],
        decode_ms: [meanMs('vllm:request_decode_time_seconds')],
        preemptions: [{ rise: 'vllm:num_preemptions_total' }],
        spec_accept_rate: [ratio(ACCEPTED, 'vllm:spec_decode_num_draft_tokens_total')],
        // Each draft also yields the one token that the model itself chose.
        spec_accept_length: [{ of: [ACCEPTED, DRAFTS], over: [DRAFTS] }],
      },
      acceptedByPosition: { accepted: 'vllm:spec_decode_num_accepted_tokens_per_pos_total', drafts: DRAFTS },
    },
  },
  questions: CHOICE_QUESTIONS,
};
