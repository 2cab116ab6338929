import { settingsSchema } from '../contract/config';
import { assertFieldsKept } from './locks';
import { ONLY, settingsOf } from './records';
import type { ConfigStore, Editor } from './store';

export function updateSettings(store: ConfigStore, editor: Editor, changes: object): void {
  const { settingLocks } = store.startup;
  const inForce = store.snapshot.settings;
  store.change(editor, ['settings', ONLY], (draft) => {
    const next = settingsSchema.parse({ ...inForce, ...changes });
    assertFieldsKept(inForce, next, settingLocks);
    // A form sends the locked values back too, and those are not to be stored.
    const editable = Object.entries(next).filter(([field]) => !(field in settingLocks));
    draft.settings.set(ONLY, { ...settingsOf(draft), ...Object.fromEntries(editable) });
  });
}
