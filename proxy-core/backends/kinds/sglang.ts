import { meanMs, ratio } from './figures';
import { CONTINUE_FINAL_MESSAGE, type Kind, LOCAL_ENGINE, PLAIN_DIALECT } from './kind';
import { byRegex, PLAIN_QUESTIONS } from './questions';

export const sglang: Kind = {
  ...LOCAL_ENGINE,
  id: 'sglang',
  label: 'SGLang',
  usualPort: 30_000,
  dialect: {
    ...PLAIN_DIALECT,
    takesEffortLevel: true,
    // Qwen and GLM templates read the first name, DeepSeek and Kimi the second.
    effortFields: ({ effort }) =>
      effort === 'off' ? { chat_template_kwargs: { enable_thinking: false, thinking: false } } : {},
  },
  continuation: CONTINUE_FINAL_MESSAGE,
  launch: {
    command: ['sglang', 'serve'],
    modelFlag: '--model-path',
    flags: ['--enable-metrics', '--enable-cache-report'],
  },
  plugin: {
    entryPoint: { group: 'sglang.srt.plugins', name: 'tandem' },
    idHeader: null,
    idField: 'rid',
    idEndpoints: ['chat', 'completions'],
    sentId: (reported) => reported,
    statsRoute: null,
  },
  // Its /health is never called: on an idle server that route generates a token.
  figures: {
    version: { route: '../server_info', field: 'version' },
    cachedTokensFlag: '--enable-cache-report',
    howToRaiseContext: 'Start SGLang with a larger `--context-length`.',
    metrics: {
      route: '../metrics',
      howToEnable: 'Start SGLang with `--enable-metrics`.',
      // Each `dp_rank` has requests of its own, so those are summed.
      rankLabels: ['tp_rank', 'pp_rank', 'moe_ep_rank'],
      formulas: {
        running: [{ sum: 'sglang:num_running_reqs', breakdown: 'priority' }],
        waiting: [{ sum: 'sglang:num_queue_reqs', breakdown: 'priority' }],
        kv_usage: [{ mean: 'sglang:token_usage' }],
        kv_tokens: [{ sum: 'sglang:num_used_tokens' }],
        kv_capacity: [{ sum: 'sglang:max_total_num_tokens' }],
        decode_tps: [{ perSecond: 'sglang:generation_tokens_total' }, { sum: 'sglang:gen_throughput' }],
        cache_hit_rate: [
          ratio('sglang:cached_tokens_total', 'sglang:prompt_tokens_total'),
          { mean: 'sglang:cache_hit_rate' },
        ],
        ttft_ms: [meanMs('sglang:time_to_first_token_seconds')],
        queue_ms: [meanMs('sglang:queue_time_seconds')],
        preemptions: [{ rise: 'sglang:num_retracted_requests_total' }],
        spec_accept_rate: [{ mean: 'sglang:spec_accept_rate' }],
        spec_accept_length: [{ mean: 'sglang:spec_accept_length' }],
      },
    },
  },
  questions: { ...PLAIN_QUESTIONS, constrain: byRegex, logprobs: true },
};
