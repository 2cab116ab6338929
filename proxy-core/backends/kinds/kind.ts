import type { Endpoint, TimeoutSeconds } from '../../contract/kind';
import type { ChatDialect } from '../../protocols/translation';
import type { OwnFigures } from './figures';
import type { LaunchRecipe, PluginFacts } from './launch';
import { PLAIN_QUESTIONS, type Questions } from './questions';

/** Everything that differs between services. No code outside this folder asks which kind it has. */
export interface Kind {
  id: string;
  label: string;
  cloud: boolean;
  defaultUrl: string | null;
  usualPort: number | null;
  /** Paths relative to the backend's URL. A route that is missing here is one that the service lacks. */
  routes: Partial<Record<Endpoint, string>>;
  /** Routes that may be missing or faulty, and are therefore translated unless `protocols` is `native`. */
  doubtfulRoutes: readonly Endpoint[];
  modelsRoute: string;
  /** A route that needs the key, for a service whose model list is open to anyone. */
  keyCheckRoute: string | null;
  /** Sent with every request. */
  headers(key: string | null): Record<string, string>;
  /** Its chat route is made for OpenAI's SDK, and is documented to take the key only as that sends it. */
  bearerOnChat?: true;
  timeouts: TimeoutSeconds;
  healthEverySeconds: number;
  /** Whether a stream reports usage only when asked. */
  needsUsageFlag: boolean;
  /** Client headers that are passed on. */
  forwardedHeaders: readonly string[];
  /** Null where the price never varies by the hour. */
  isOffPeak: ((at: Date) => boolean) | null;
  dialect: ChatDialect;
  /** Fields that make the engine continue a final assistant message; null where it cannot. */
  continuation: Record<string, unknown> | null;
  /** How the conductor's closed questions are asked. */
  questions: Questions;
  /** The service has a conductor of its own, which must be told to stand down while ours acts. */
  hasOwnConductor: boolean;
  launch?: LaunchRecipe;
  plugin?: PluginFacts;
  figures: OwnFigures;
}

export const OPENAI_ROUTES = {
  chat: 'chat/completions',
  completions: 'completions',
  embeddings: 'embeddings',
  responses: 'responses',
};
export const MESSAGES_ROUTES = { messages: 'messages', count_tokens: 'messages/count_tokens' };

export const CONTINUE_FINAL_MESSAGE = { continue_final_message: true, add_generation_prompt: false };

export const PLAIN_DIALECT: ChatDialect = {
  maxTokensField: 'max_tokens',
  reasoningFields: ['reasoning_content'],
  requiresReasoning: false,
  structuredOutput: 'json_schema',
  forcedToolNeedsThinkingOff: false,
  // Qwen-family chat templates read this switch and others ignore it. It has no levels.
  effortFields: ({ effort }) => (effort === 'off' ? { chat_template_kwargs: { enable_thinking: false } } : {}),
  refusedFields: () => [],
};

export const LOCAL_ENGINE: Omit<Kind, 'id' | 'label'> = {
  cloud: false,
  defaultUrl: null,
  usualPort: null,
  routes: { ...OPENAI_ROUTES, ...MESSAGES_ROUTES },
  doubtfulRoutes: [],
  modelsRoute: 'models',
  keyCheckRoute: null,
  headers: (key): Record<string, string> => (key ? { authorization: `Bearer ${key}` } : {}),
  timeouts: { connect: 5, first_byte: 600, idle: 120 },
  healthEverySeconds: 15,
  needsUsageFlag: true,
  forwardedHeaders: ['x-tandem', 'x-session-id', 'x-conversation-id', 'x-request-id'],
  isOffPeak: null,
  dialect: PLAIN_DIALECT,
  continuation: null,
  questions: PLAIN_QUESTIONS,
  hasOwnConductor: false,
  figures: {},
};

export const CLOUD_API: Omit<Kind, 'id' | 'label'> = {
  ...LOCAL_ENGINE,
  cloud: true,
  routes: OPENAI_ROUTES,
  timeouts: { connect: 10, first_byte: 120, idle: 60 },
  healthEverySeconds: 60,
  forwardedHeaders: [],
};
