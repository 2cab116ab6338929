import { CONTINUE_FINAL_MESSAGE, type Kind, LOCAL_ENGINE, PLAIN_DIALECT } from './kind';

export const sglang: Kind = {
  ...LOCAL_ENGINE,
  id: 'sglang',
  label: 'SGLang',
  usualPort: 30_000,
  dialect: {
    ...PLAIN_DIALECT,
    // Qwen and GLM templates read the first name, DeepSeek and Kimi the second.
    effortFields: ({ effort }) =>
      effort === 'off' ? { chat_template_kwargs: { enable_thinking: false, thinking: false } } : {},
  },
  continuation: CONTINUE_FINAL_MESSAGE,
};
