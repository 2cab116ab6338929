import { ratio } from './figures';
import { CONTINUE_FINAL_MESSAGE, type Kind, LOCAL_ENGINE } from './kind';
import { byGrammar, PLAIN_QUESTIONS } from './questions';

const CACHED = 'llamacpp:prompt_tokens_cached_total';
const EVALUATED = 'llamacpp:prompt_tokens_total';

export const llamacpp: Kind = {
  ...LOCAL_ENGINE,
  id: 'llamacpp',
  label: 'llama.cpp',
  usualPort: 8080,
  // Its Responses route says `completed` even when the answer was cut short.
  doubtfulRoutes: ['responses'],
  keyCheckRoute: '../props',
  continuation: CONTINUE_FINAL_MESSAGE,
  launch: { command: ['llama-server'], modelFlag: '--model', flags: ['--metrics'] },
  figures: {
    version: { route: '../props', field: 'build_info' },
    howToRaiseContext: 'Start llama-server with a larger `--ctx-size`.',
    metrics: {
      route: '../metrics',
      howToEnable: 'Start llama-server with `--metrics`.',
      formulas: {
        running: [{ sum: 'llamacpp:requests_processing' }],
        waiting: [{ sum: 'llamacpp:requests_deferred' }],
        kv_usage: [{ mean: 'llamacpp:kv_cache_usage_ratio' }],
        decode_tps: [{ perSecond: 'llamacpp:tokens_predicted_total' }],
        prefill_tps: [ratio(EVALUATED, 'llamacpp:prompt_seconds_total')],
        cache_hit_rate: [{ of: [CACHED], over: [CACHED, EVALUATED] }],
      },
    },
  },
  questions: { ...PLAIN_QUESTIONS, constrain: byGrammar, logprobs: true, evictable: 0 },
};
