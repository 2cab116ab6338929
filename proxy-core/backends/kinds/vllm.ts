import { CONTINUE_FINAL_MESSAGE, type Kind, LOCAL_ENGINE, PLAIN_DIALECT } from './kind';

export const vllm: Kind = {
  ...LOCAL_ENGINE,
  id: 'vllm',
  label: 'vLLM',
  usualPort: 8000,
  // The field was renamed, and some versions read only one of its names.
  dialect: { ...PLAIN_DIALECT, reasoningFields: ['reasoning', 'reasoning_content'] },
  continuation: CONTINUE_FINAL_MESSAGE,
};
