import { CONTINUE_FINAL_MESSAGE, type Kind, LOCAL_ENGINE } from './kind';

export const llamacpp: Kind = {
  ...LOCAL_ENGINE,
  id: 'llamacpp',
  label: 'llama.cpp',
  usualPort: 8080,
  // Its Responses route says `completed` even when the answer was cut short.
  doubtfulRoutes: ['responses'],
  keyCheckRoute: '../props',
  continuation: CONTINUE_FINAL_MESSAGE,
};
