// Loaded before the app with `-r`. It notes what the app hands to the desktop, which Playwright cannot see.
const { dialog, Notification, Tray } = require('electron');

const observed = { menu: null, icon: null, notices: [], dialogs: [], workers: [] };
globalThis.observed = observed;

function watch(owner, method, note) {
  const original = owner[method];
  owner[method] = function (...args) {
    note(this, ...args);
    return original.apply(this, args);
  };
}

watch(Tray.prototype, 'setContextMenu', (_tray, menu) => Object.assign(observed, { menu }));
watch(Tray.prototype, 'setImage', (_tray, icon) => Object.assign(observed, { icon }));
watch(Notification.prototype, 'show', (notice) => observed.notices.push(notice));
process.on('worker', (worker) => observed.workers.push(worker));

// No test can press a native dialog's buttons, so each waits here for its answer.
dialog.showMessageBox = (...args) => new Promise((answer) => observed.dialogs.push({ ...args.at(-1), answer }));
