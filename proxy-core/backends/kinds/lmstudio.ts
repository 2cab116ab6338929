import { type Kind, LOCAL_ENGINE, OPENAI_ROUTES } from './kind';

export const lmstudio: Kind = {
  ...LOCAL_ENGINE,
  id: 'lmstudio',
  label: 'LM Studio',
  usualPort: 1234,
  routes: { ...OPENAI_ROUTES, messages: 'messages' },
};
