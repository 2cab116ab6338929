// Loaded before the app with `-r`. It runs each line of its input in the window and prints the result. A debugger
// could do the same, but slows the start and every fetch.
const { createInterface } = require('node:readline');
const { app } = require('electron');

/** @type {Promise<Electron.WebContents>} */
const page = new Promise((resolve) =>
  app.once('web-contents-created', (_event, contents) => contents.once('dom-ready', () => resolve(contents))),
);

createInterface({ input: process.stdin })
  .on('line', async (line) => {
    const answer = await (await page).executeJavaScript(JSON.parse(line)).then(
      (value) => ({ value }),
      (error) => ({ error: String(error) }),
    );
    console.log(`answer ${JSON.stringify(answer)}`);
  })
  .on('close', () => app.quit());
